// biome-ignore-all lint/suspicious/noTemplateCurlyInString: configs name variables that way
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { readConfig } from '../../src/cli/config/config-file.ts';
import { configJsonSchema } from '../../src/cli/config/json-schema.ts';
import { configure } from '../../src/cli/configure.ts';
import { parseInvocation } from '../../src/cli/flags.ts';
import { scratchFolder } from '../support/command.ts';

const FIXTURE = fileURLToPath(new URL('fixtures/config-0.1.json', import.meta.url));

function saved(config, name = 'linkproof.config.json') {
  return join(
    scratchFolder({ [name]: typeof config === 'string' || Buffer.isBuffer(config) ? config : JSON.stringify(config) }),
    name,
  );
}
const named = (config, environment = {}) => readConfig(saved(config), true, environment);
const found = (config, name) => readConfig(saved(config, name), false, { TOKEN: 'hunter2' });

test('schema/config.json is what the settings table gives (vitest -u rewrites it)', async () => {
  await expect(`${JSON.stringify(configJsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../../schema/config.json');
});

test('the schema accepts a full config, and refuses a wrong key or value', () => {
  const validate = new Ajv().compile(configJsonSchema());
  expect(validate(JSON.parse(readFileSync(FIXTURE, 'utf8')))).toBe(true);
  for (const config of [{ ignor: [] }, { level: 'deep' }, { depth: -1 }, { rules: [{ status: 403 }] }])
    expect(validate(config)).toBe(false);
});

test('a config written for version 0.1 opens, whole', async () => {
  const { $schema: _, version: __, ...written } = JSON.parse(readFileSync(FIXTURE, 'utf8').replaceAll('${TOKEN}', 't'));
  const beside = (name) => join(FIXTURE, '..', name);
  const paths = ['pagesFrom', 'root', 'caFile', 'baseline', 'cache'].map((name) => [name, beside(written[name])]);
  expect(await readConfig(FIXTURE, true, { TOKEN: 't' })).toEqual({
    ...written,
    ...Object.fromEntries(paths),
    output: [beside('last.json')],
  });
});

const CLEAN = '{\n  "ignore": ["/blåbær/"]\n}\n';
test.each([
  ['a byte order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['comments and trailing commas', '// ours\n{ "ignore": ["/blåbær/",], /* more later */ }'],
  ['stray spaces', '\n\n { "ignore": [" /blåbær/ "] } \n'],
])('a config with %s reads as a clean one', async (_, content) => {
  expect(await found(content)).toEqual({ ignore: ['/blåbær/'] });
});

test.each([
  [{ maxPage: 3 }, 'Did you mean "maxPages"?'],
  [{ 'fail-on': ['broken'] }, 'Did you mean "failOn"?'],
  [{ timeout: 10 }, 'timeout takes a duration with a unit'],
  [{ version: 2 }, 'needs a later Linkproof'],
  [[], 'A config is an object'],
  ['', 'The file is empty'],
  ['{\n "depth": 1\n "robots": true }', 'at line 3, column 2'],
  ['{ "level": “page” }', 'Use straight quotes'],
  [Buffer.from(CLEAN, 'latin1'), 'Line 2 is not UTF-8'],
  [`{"ignore":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 'ignore takes some text'],
  [{ header: ['A: ${MISSING}'] }, 'The variable MISSING is not set'],
])('bad config %# is refused with its cause', async (config, cause) => {
  await expect(named(config)).rejects.toMatchObject({ name: 'UsageError', message: expect.stringContaining(cause) });
});

test.each([{ baseUrl: '${TOKEN}' }, '{ "basicAuth": a:hunter2 }', { header: ['hunter2'] }])(
  'an error repeats no secret: %j',
  async (config) => {
    await expect(named(config, { TOKEN: 'hunter2' })).rejects.toMatchObject({ message: expect.not.stringContaining('hunter2') });
  },
);

test('$${ stands for ${, and a value is not expanded again', async () => {
  expect(await named({ ignore: ['$${A}', '${B}'] }, { A: 'no', B: '${A}' })).toEqual({ ignore: ['${A}', '${A}'] });
});

test.each([
  { header: ['A: ${TOKEN}'] },
  { hosts: { 'example.org': { header: ['A: ${TOKEN}'] } } },
  { proxy: 'http://example.org' },
  { caFile: 'ca.pem' },
  { allowNetwork: ['10.0.0.0/8'] },
  { browser: './program' },
  { output: ['a.json'] },
  { cache: 'a.json' },
  { root: '..' },
  { pagesFrom: FIXTURE },
])('%j works only in a config that was named', async (config) => {
  await expect(found(config)).rejects.toThrow(/works only in a config that you name/);
  await expect(found({ linkproof: config }, 'package.json')).rejects.toThrow(/add -c .*package.json/);
  expect(Object.keys(await named(config, { TOKEN: 't' }))).toEqual(Object.keys(config));
});

test('a found config cannot leave its folder by a symbolic link', async () => {
  const path = saved({ pagesFrom: 'pages.txt' });
  symlinkSync(FIXTURE, join(path, '../pages.txt'));
  await expect(readConfig(path, false, {})).rejects.toThrow(/outside this folder/);
});

test('package.json counts only for its linkproof key', async () => {
  expect(await found({ name: 'a', linkproof: { depth: 2 } }, 'package.json')).toEqual({ depth: 2 });
  expect(await found({ devDependencies: { linkproof: '1' } }, 'package.json')).toEqual({});
  expect(await found('{ damaged', 'package.json')).toEqual({});
});

test('flags win, and an absent flag overrides nothing', async () => {
  const config = { depth: 1, ignore: ['a'], external: false, sitemap: false, quiet: true, output: ['/a.html'] };
  const settingsWith = async (...args) => (await configure(parseInvocation(['-c', saved(config), ...args]))).settings;
  expect(await settingsWith()).toEqual(config);
  expect(await settingsWith('--depth', '0', '--ignore', 'b', '--sitemap', '/m.xml', '-v', '-f', 'json')).toEqual({
    depth: 0,
    ignore: ['b'],
    external: false,
    sitemap: ['/m.xml'],
    verbose: true,
    format: ['json'],
  });
});
