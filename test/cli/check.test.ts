import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { linkproof, scratchFolder } from '../support/command.ts';
import { linksTo, page, reply, serveSite } from '../support/site.ts';

const clean = () => serveSite({ '/': linksTo('/a'), '/a': page() });
const faulty = () => serveSite({ '/': linksTo('/a', '/gone'), '/a': page() });

describe('exit codes', () => {
  test('a clean site gives 0, three lines and a silent stderr', async () => {
    const { code, stdout, stderr } = await linkproof([(await clean()).url]);
    expect({ code, stderr, lines: stdout.trimEnd().split('\n').length }).toEqual({ code: 0, stderr: '', lines: 3 });
    expect(stdout).not.toContain('\x1b');
  });

  test.each([
    ['/gone', [], 2],
    ['/gone', ['--fail-on', 'none'], 0],
    ['/gone', ['--fail-on', 'not-found'], 2],
    ['/a#nowhere', [], 0],
    ['/a#nowhere', ['--fail-on', 'broken,missing-fragment'], 2],
    ['/a', ['--max-requests', '1', '--no-sitemap', '--fail-on', 'incomplete'], 2],
  ])('a link to %s with %j gives %i', async (href, flags, code) => {
    const site = await serveSite({ '/': linksTo(href), '/a': page() });
    expect((await linkproof(['check', site.url, ...flags])).code).toBe(code);
  });

  test.each([
    [404, [], 2],
    [404, ['--fail-on', 'none'], 1],
    [403, [], 1],
    [403, ['--fail-on', 'blocked'], 1],
  ])('a start page that answers %i, with %j, gives %i', async (status, flags, code) => {
    const result = await linkproof(['check', (await serveSite({ '*': reply(status) })).url, ...flags]);
    expect(result.code).toBe(code);
    expect(result.stdout).not.toContain('No broken links');
  });

  test.each(['SIGINT', 'SIGTERM'])('%s gives 130 and the report so far', async (signal) => {
    const site = await serveSite({ '/': linksTo('/gone', '/hangs'), '/hangs': () => {} });
    const cwd = scratchFolder();
    const running = linkproof(['check', site.url, '-v', '--timeout', '1h', '-o', 'r.json'], { cwd });
    let trace = '';
    running.child.stderr.on('data', (text) => {
      trace += text;
    });
    await expect.poll(() => trace, { timeout: 60_000 }).toContain('= broken');
    running.child.kill(signal);
    expect(await running).toMatchObject({ code: 130, stdout: expect.stringContaining('Interrupted') });
    expect(JSON.parse(readFileSync(join(cwd, 'r.json'), 'utf8'))).toMatchObject({ interrupted: true, summary: { broken: 1 } });
  });
});

describe('bad input', () => {
  test.each([
    [['--dept', '1'], 'Did you mean --depth?'],
    [['--depth', 'two'], '--depth takes a whole number from 0 up, not "two"'],
    [['--timeout', '10'], '--timeout takes a duration with a unit'],
    [['-H', 'no colon'], "--header takes one line in the form 'Name: value'"],
    [['-f', 'pdf'], '--format takes one of'],
    [['-v', '-q'], 'cannot be used together'],
    [['--pages-from', 'missing.txt'], 'missing.txt'],
    [['-c', 'missing.json'], 'Cannot read the config missing.json'],
    [['--baseline', 'missing.json'], 'Cannot read the baseline missing.json'],
    [['-o', 'missing/r.json'], 'Cannot write missing/r.json'],
    [['-f', 'json', '-o', '.'], 'it is a folder'],
    [['-o', 'r.json', '-o', './r.json'], 'Two reports cannot both go to'],
    [['-c', 'kept.json', '-o', 'kept.json'], 'would overwrite kept.json'],
    [['--baseline', 'kept.json', '-f', 'sarif', '-o', 'kept.json'], 'would overwrite kept.json'],
    [['htp://example.com', '-o', 'kept.json'], 'is not a web address'],
  ])('%j gets one line and 3, before any request or write', async (flags, cause) => {
    const [site, cwd] = [await clean(), scratchFolder({ 'kept.json': '{}' })];
    const { code, stdout, stderr } = await linkproof(['check', site.url, ...flags], { cwd });
    expect({ code, stdout, requests: site.requests }).toEqual({ code: 3, stdout: '', requests: [] });
    expect(stderr).toMatch(/^linkproof: .*\n$/);
    expect(stderr).toContain(cause);
    expect([readdirSync(cwd), readFileSync(join(cwd, 'kept.json'), 'utf8')]).toEqual([['kept.json'], '{}']);
  });

  test('no target is a usage error', async () => {
    expect(await linkproof(['check'])).toMatchObject({ code: 3, stderr: expect.stringContaining('Name a URL') });
  });
});

describe('outputs', () => {
  test('one crawl writes every format, and stdout still gets the text', async () => {
    const [site, cwd] = [await faulty(), scratchFolder()];
    const names = ['r.csv', 'r.html', 'r.json', 'r.md', 'r.sarif', 'r.xml'];
    const { code, stdout } = await linkproof(['check', site.url, ...names.flatMap((name) => ['-o', name])], { cwd });
    expect([code, site.hits('/a').length, readdirSync(cwd).sort()]).toEqual([2, 1, names]);
    expect(stdout).toContain(`✗ ${site.url}gone`);
    for (const name of names) expect(readFileSync(join(cwd, name), 'utf8')).toContain(`${site.url}gone`);
  });

  test('/dev/stdout and /dev/null are outputs', async () => {
    const flags = ['-f', 'json', '-o', '/dev/stdout', '-f', 'csv', '-o', '/dev/null'];
    expect(JSON.parse((await linkproof(['check', (await faulty()).url, ...flags])).stdout).summary.broken).toBe(1);
  });

  test('a closed pipe costs neither the exit code nor a stack trace', async () => {
    const running = linkproof(['check', (await faulty()).url, '-f', 'json']);
    running.child.stdout.destroy();
    expect(await running).toMatchObject({ code: 2, stderr: '' });
  });

  test('-v tells on stderr why each link got its verdict', async () => {
    const site = await faulty();
    const { stdout, stderr } = await linkproof(['check', site.url, '--level', 'page', '-v', '-f', 'json']);
    expect(stderr).toMatch(new RegExp(`^${site.url}gone\n(  .*\n)*  .*GET.*\n(  .*\n)*  = broken \\(not-found\\)`, 'm'));
    expect(JSON.parse(stdout).summary.broken).toBe(1);
  });
});

test('a config in the folder is used, unless --no-config says otherwise', async () => {
  const [site, cwd] = [await faulty(), scratchFolder({ 'linkproof.config.json': '{ "ignore": ["/gone"] }' })];
  expect((await linkproof([site.url], { cwd })).code).toBe(0);
  expect((await linkproof([site.url, '--no-config'], { cwd })).code).toBe(2);
});

test('one file can be the baseline and the output, run after run', async () => {
  const [site, cwd] = [await faulty(), scratchFolder()];
  const run = () => linkproof(['check', site.url, '--baseline', 'last.json', '-o', 'last.json'], { cwd });
  expect((await run()).code).toBe(2);
  expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('Still broken (1)') });
  site.routes['/gone'] = linksTo('/other');
  expect(await run()).toMatchObject({ code: 2, stdout: expect.stringMatching(/Newly broken \(1\)[\s\S]*Fixed \(1\)/) });
});

test('the demo finds the faults of its site', async () => {
  const demo = spawn(process.execPath, [fileURLToPath(new URL('../../demo/run.mjs', import.meta.url)), '-f', 'json'], {
    env: {},
  });
  const [chunks, [code]] = await Promise.all([demo.stdout.toArray(), once(demo, 'close')]);
  const { links } = JSON.parse(Buffer.concat(chunks).toString());
  const faults = links.filter((link) => link.reason !== 'ok').map((link) => `${new URL(link.url).pathname} ${link.reason}`);
  expect(code).toBe(0);
  expect(faults.sort()).toEqual([
    '/aples.html not-found',
    '/harvest-fair soft-404',
    '/logout action-link',
    '/opening-hours moved',
    '/photos/discovery.jpg not-found',
    '/privacy.html not-found',
    '/trade-prices.pdf forbidden',
  ]);
});
