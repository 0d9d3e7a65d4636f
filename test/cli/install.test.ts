import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rolldown } from 'rolldown';
import semver from 'semver';
import { expect, test } from 'vitest';
import { isSupported } from '../../scripts/node-version.mjs';
import { checkDependencies, packageOf } from '../../scripts/packages.mjs';
import { sizeFor } from '../../scripts/size.mjs';
import { SERVER_COMMANDS } from '../../src/cli/server-commands.ts';
import { scratchFolder } from '../support/command.ts';
import { findPostgres } from '../support/programs.ts';

const json = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { engines } = json('package.json');
const { packages } = json('package-lock.json');

test('the check of the Node version agrees with npm', () => {
  const versions = [18, 20, 21, 22, 23, 24, 30].flatMap((major) => [0, 11, 12, 18, 19, 20].map((minor) => `${major}.${minor}.0`));
  expect(versions.filter(isSupported)).toEqual(versions.filter((version) => semver.satisfies(version, engines.node)));
});

test('every required package runs on each Node that package.json names', () => {
  const required = Object.entries(packages).filter(([, { optional }]) => !optional);
  const lowest = engines.node.split('||').map((range) => semver.minVersion(range));
  const unfit = required.filter(([folder]) => {
    const range = json(join(folder, 'package.json')).engines?.node ?? '*';
    return !lowest.every((version) => semver.satisfies(version, range));
  });
  expect(unfit.map(([folder]) => folder)).toEqual([]);
});

test('only the commands of the server need the full install', () => {
  const full = Object.keys(SERVER_COMMANDS).flatMap((name) => [[name], ['help', name]]);
  expect(new Set(full.map(sizeFor))).toEqual(new Set(['full']));
  expect(new Set([[], ['check', 'serve'], ['fix', '.'], ['example.com', '--render']].map(sizeFor))).toEqual(new Set(['light']));
});

test('the build names a library that the light install lacks, or that a scanner would not see', async () => {
  const cwd = scratchFolder({
    'main.js': "import 'ignore'; import 'tldts'; import('./server.js'); import('semver');",
    'server.js': "import 'pg'; import 'vite';",
  });
  const bundle = await rolldown({
    input: join(cwd, 'main.js'),
    external: (id) => packageOf(id) !== undefined && id !== 'semver',
    resolve: { modules: [join(process.cwd(), 'node_modules')] },
    plugins: [checkDependencies({ light: ['ignore', 'semver'], isServerOnly: (id) => id.endsWith('server.js') })],
  });
  const { message } = await bundle.generate().catch((error) => error);
  for (const problem of ['semver is bundled, so pin it', 'src/ imports vite', 'A check needs tldts'])
    expect(message).toContain(problem);
  expect(message).not.toMatch(/needs (?:pg|ignore)|imports (?:pg|ignore)/);
});

test.each([
  ['darwin', 'postgres'],
  ['win32', 'postgres.exe'],
])("the newest PostgreSQL server is found in %s's layout", (platform, name) => {
  const servers = ['9.6', '16'].map((version) => `postgresql@${version}/bin/${name}`);
  const home = scratchFolder(Object.fromEntries([...servers, 'postgresql@17/bin/psql'].map((path) => [path, ''])));
  for (const path of servers) chmodSync(join(home, path), 0o755);
  expect(findPostgres({}, platform, [[home, /^postgresql/]])).toBe(join(home, 'postgresql@16', 'bin'));
  expect(findPostgres({ PATH: join(home, 'postgresql@9.6', 'bin') }, platform, [])).toBe(join(home, 'postgresql@9.6', 'bin'));
});
