import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, scratchFolder } from '../support/command.ts';

const FILES = { 'a.md': '[a](gone.md)' };

test('a check of a file loads every script from its cached bytecode, and no HTTP client', () => {
  const cwd = scratchFolder({
    ...FILES,
    'watch.cjs': `const vm = require('node:vm');
      vm.Script = class extends vm.Script {
        constructor(code, options) {
          super(code, options);
          console.error(require('node:path').basename(options.filename), this.cachedDataRejected);
        }
      };
      // The command changes V8's flags on a timer, after which no cache holds.
      require('node:v8').setFlagsFromString = () => {};`,
  });
  const { stderr } = spawnSync(process.execPath, ['-r', './watch.cjs', CLI, 'a.md', '--offline'], {
    cwd,
    env: {},
    encoding: 'utf8',
  });
  const loaded = stderr.trim().split('\n');
  expect(loaded).toContain('main.js false');
  expect(loaded.filter((line) => !line.endsWith(' false') || line.startsWith('quick-client'))).toEqual([]);
});

test('it gives the same report with a cache that is cut off, and with none', () => {
  const cwd = scratchFolder({ ...FILES, 'package.json': '{ "type": "module" }' });
  cpSync(dirname(CLI), join(cwd, 'dist'), { recursive: true, filter: (path) => !path.endsWith('web') });
  const caches = join(cwd, 'dist/check', `${process.version}-${process.platform}-${process.arch}`);
  const args = ['dist/cli.js', 'a.md', '--offline', '--format', 'json', '--fail-on', 'blocked'];
  const report = () => JSON.parse(execFileSync(process.execPath, args, { cwd, encoding: 'utf8' })).links;
  const expected = report();
  expect(expected[0]).toMatchObject({ url: 'gone.md', verdict: 'broken' });
  for (const name of readdirSync(caches)) truncateSync(join(caches, name), 100);
  expect(report()).toEqual(expected);
  rmSync(caches, { recursive: true });
  expect(report()).toEqual(expected);
});
