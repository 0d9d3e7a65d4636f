import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCache, updateCache } from '../../src/sources/cache/cache-file.ts';
import { checkCommandIn, checkIn, LOOPBACK } from '../files/support.ts';
import { scratchFolder } from '../support/command.ts';
import { page, redirect, reply, serveSite } from '../support/site.ts';

/** A Markdown file that links to these paths of another site. */
async function setUp(routes, paths = Object.keys(routes), markup = (url) => `<${url}>`) {
  const other = await serveSite(routes);
  const cwd = scratchFolder({ 'a.md': paths.map((path) => markup(other.origin + path)).join('\n') });
  const path = join(cwd, 'cache.json');
  const runWith =
    (check) =>
    async (...args) => {
      other.requests.length = 0;
      const result = await check(cwd, ['a.md', '--cache', 'cache.json', ...LOOPBACK, ...args]);
      return { ...result, asked: [...new Set(other.requests.map((request) => request.path))].sort() };
    };
  const stored = () => readFileSync(path, 'utf8');
  const age = (days) =>
    writeFileSync(
      path,
      stored().replace(/"at":(\d+)/g, (_, at) => `"at":${at - days * 86_400_000}`),
    );
  return { other, cwd, path, run: runWith(checkIn), runCommand: runWith(checkCommandIn), stored, age };
}

test('a second run gives the same report, and asks only about what failed', async () => {
  const { run } = await setUp({ '/a': page(), '/moved': redirect('/a', 301), '/gone': reply(404), '/shut': reply(403) });
  const [first, second] = [await run(), await run()];
  expect(second.asked).toEqual(['/gone', '/shut']);
  expect(second.report.links).toEqual(first.report.links);
});

test('a link is kept for 7 days, or --cache-ttl, and using it does not renew it', async () => {
  const { runCommand, age, other } = await setUp({ '/a': page() });
  await runCommand();
  age(6);
  expect((await runCommand()).asked).toEqual([]);
  age(2);
  expect((await runCommand('--cache-ttl', '30d')).asked).toEqual([]);
  other.routes['/a'] = reply(404);
  expect((await runCommand()).code).toBe(2);
  expect((await runCommand('--cache-ttl', '30d')).code).toBe(2);
});

test('a link from the future is checked again', async () => {
  const { run, age } = await setUp({ '/a': page() });
  await run();
  age(-1);
  expect((await run()).asked).toEqual(['/a']);
});

test("the site's own links are never kept", async () => {
  const site = await serveSite({ '/': page('<a href="/a">a</a>'), '/a': page() });
  const { cwd } = await checkIn({}, [site.url, '--cache', 'new/folder/cache']);
  expect(JSON.parse(readFileSync(join(cwd, 'new/folder/cache'), 'utf8'))).toEqual({ linkproofCache: 1, links: {} });
});

test('holds no secret, and no answer that credentials got', async () => {
  const routes = {
    '/a.png?token=hush-hush': reply(204),
    '/b.png': redirect('/c.png?signature=hush-hush'),
    '/c.png?signature=hush-hush': reply(204),
    '/d.png': reply(204),
  };
  const { run, stored, cwd, other } = await setUp(routes, undefined, (url) => `![a](${url})`);
  writeFileSync(
    join(cwd, 'c.json'),
    JSON.stringify({ hosts: { [`127.0.0.1:${other.port}`]: { header: ['X-Key: open-sesame'] } } }),
  );
  await run('-c', 'c.json');
  expect(JSON.parse(stored()).links).toEqual({});
  await run();
  expect(stored()).toContain('/d.png');
  expect(stored()).not.toContain('hush');
  expect((await run('-c', 'c.json')).asked).toContain('/d.png');
});

test("gives no answer that this run's settings would change", async () => {
  const { run, other } = await setUp({ '/a': redirect('/b'), '/b': page('<p id="here">') }, ['/a#here', '/a#gone']);
  const verdict = async (...args) => (await run(...args)).link(`${other.url}a`).reason;
  await run('--method', 'head');
  expect((await run()).asked).toEqual(['/a', '/b']);
  expect(await verdict('--ignore', '/b')).toBe('ignored');
  await run();
  expect(await verdict('--max-redirects', '0')).toBe('too-many-redirects');
  await run();
  expect((await run('--user-agent', 'chrome')).asked).toEqual(['/a', '/b']);
  expect((await run('--external-fragments')).fragments).toEqual([`${other.url}a#gone`]);
  expect(await run('--external-fragments')).toMatchObject({ asked: [], fragments: [`${other.url}a#gone`] });
  expect((await run()).fragments).toEqual([]);
});

test('a damaged cache is rebuilt', async () => {
  const { runCommand, path, stored } = await setUp({ '/a': page() });
  await runCommand();
  const whole = stored();
  for (const damaged of [
    '',
    whole.slice(0, 60),
    '\0\x01',
    'null',
    whole.replace('"redirects":[]', '"redirects":[{}]'),
    whole.replace(':1,', ':99,'),
  ]) {
    writeFileSync(path, damaged);
    expect(await runCommand()).toMatchObject({ code: 0, asked: ['/a'] });
    expect(Object.keys(JSON.parse(stored()).links)).toHaveLength(1);
  }
});

test('runs at once leave a whole cache', async () => {
  const { runCommand } = await setUp(
    { '*': page() },
    Array.from({ length: 50 }, (_, n) => `/${n}`),
  );
  expect((await Promise.all([runCommand(), runCommand(), runCommand()])).map(({ code }) => code)).toEqual([0, 0, 0]);
  expect((await runCommand()).asked).toEqual([]);
});

test('updates at the same instant all last, and the lock of a killed run is taken over', async () => {
  const cwd = scratchFolder({});
  const path = join(cwd, 'cache.json');
  const add = (key) => updateCache(path, (entries) => entries.set(key, { at: 1, status: 200, method: 'GET', redirects: [] }));
  mkdirSync(`${path}.lock`);
  utimesSync(`${path}.lock`, 0, 0);
  await add('first');
  await Promise.all([...'abcdef'].map(add));
  expect([(await openCache(path)).size, readdirSync(cwd)]).toEqual([7, ['cache.json']]);
});

test('a link that is broken in the baseline is not fixed by an older entry', async () => {
  let status = 200;
  const { runCommand } = await setUp({ '/paper': (request, response) => reply(status)(request, response) });
  const { cwd } = await runCommand();
  status = 404;
  writeFileSync(join(cwd, 'known.json'), (await checkCommandIn(cwd, ['a.md', ...LOOPBACK])).stdout);
  expect((await runCommand('--baseline', 'known.json')).report).toMatchObject({ fixed: [], summary: { broken: 1 } });
});

test('a file that is something else is refused and left whole', async () => {
  const files = { 'a.md': '# Notes', 'data.json': '{"name":"mine"}', 'folder/x': '' };
  for (const name of ['a.md', 'data.json', 'folder']) {
    const { code, cwd } = await checkCommandIn(files, ['a.md', '--cache', name]);
    expect([code, readFileSync(join(cwd, 'data.json'), 'utf8')]).toEqual([3, files['data.json']]);
  }
});
