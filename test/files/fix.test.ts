import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode } from '../../src/engine/extract/decode.ts';
import { splicedBytes } from '../../src/fix/splice.ts';
import { linkproof, scratchFolder } from '../support/command.ts';
import { page, redirect, reply, serveSite } from '../support/site.ts';
import { checkIn, LOOPBACK } from './support.ts';

const read = (cwd, path) => readFileSync(join(cwd, path), 'utf8');

test('shows a diff and changes nothing, until --write', async () => {
  const text = '# Notes\r\n\r\n[a](./Docs/guide.MD#Set-Up "Docs/guide.MD") `Docs/guide.MD` [b](docs/giude.md)\r\n';
  const cwd = scratchFolder({ 'README.md': text, 'docs/guide.md': '' });
  chmodSync(join(cwd, 'README.md'), 0o640);
  const shown = await linkproof(['fix', '.'], { cwd });
  expect(shown.stdout).toContain('--- README.md\n+++ README.md\n@@ -3 +3 @@ letter case\n-[a](./Docs/guide.MD#');
  expect(shown.stdout).toContain('Would fix 1 link in 1 file. Apply this with --write.\n1 guess left alone.');
  expect([shown.code, read(cwd, 'README.md')]).toEqual([0, text]);

  await linkproof(['fix', '.', '--write'], { cwd });
  expect(read(cwd, 'README.md')).toBe(text.replace('./Docs/guide.MD', './docs/guide.md'));
  expect(statSync(join(cwd, 'README.md')).mode & 0o777).toBe(0o640);
  expect(readdirSync(cwd).sort()).toEqual(['README.md', 'docs']);
  expect((await linkproof(['fix', '.', '--write'], { cwd })).stdout).toContain('Nothing has a sure fix.');
});

test('keeps the way that each link is written', async () => {
  const files = (name, dot, part) => ({
    'site/index.html': `<a href=" /${name}.html?a=1&amp;b=2#x ">a</a> <img srcset="${dot}.png 1x, ${dot}.png 2x"> <a href='#${part}'>b</a><p id="part"><link rel=stylesheet href=a.css>`,
    'site/a.css': `p { background: url(${dot}.png) }`,
    'a.md': `[a][r] [b][r] ![c](<site/my ${dot}.png>) ![d](site/my%20${dot}.png)\n\n[r]: /site/${name}.html\n`,
  });
  const cwd = scratchFolder({
    ...files('About', 'Dot', 'Part'),
    'site/about.html': '',
    'site/dot.png': '',
    'site/my dot.png': '',
  });
  await linkproof(['fix', 'site', 'a.md', '-w'], { cwd });
  for (const [path, text] of Object.entries(files('about', 'dot', 'part'))) expect(read(cwd, path)).toBe(text);
  expect((await checkIn(cwd, ['site', 'a.md'])).broken).toEqual([]);
});

test.each([
  ['UTF-8 with a byte order mark', (link) => Buffer.from(`\ufeff🍏 é ${link}\r\n`)],
  ['UTF-16', (link) => Buffer.from(`\ufeff🍏 é ${link}\r\n`, 'utf16le')],
  ['big-endian UTF-16', (link) => Buffer.from(`\ufeff🍏 é ${link}`, 'utf16le').swap16()],
  ['Latin-1 that nothing declares', (link) => Buffer.from(`caf\xe9 \xff\xfe\xe2 ${link} \xe9`, 'latin1')],
  ['Shift_JIS', (link) => Buffer.from(`<meta charset="shift_jis">\x93\xfa\x96\x7b${link}\x8c\xea`, 'latin1')],
])('keeps every other byte of %s', async (_, saved) => {
  const cwd = scratchFolder({ 'index.html': saved('<a href="About.html#x">'), 'about.html': '' });
  await linkproof(['fix', '.', '--write'], { cwd });
  expect(readFileSync(join(cwd, 'index.html'))).toEqual(saved('<a href="about.html#x">'));
});

test('a splice finds its bytes whatever stands around it', () => {
  const bytes = fc.uint8Array({ maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(bytes, bytes, (before, after) => {
      const around = (word) => Buffer.concat([Buffer.from(' '), before, Buffer.from(` <<<${word}>>>`), after]);
      const start = decode(around('old')).source.indexOf('<<<old') + 3;
      expect(splicedBytes(around('old'), 'utf-8', [{ start, end: start + 3, text: 'né' }])).toEqual(around('né'));
    }),
    { seed: 5 },
  );
});

test('follows permanent redirects within a site, and leaves the others', async () => {
  const elsewhere = await serveSite({ '*': page() }, { host: '127.0.0.2' });
  const { url } = await serveSite({
    '/old?a=1&b=2': redirect('/older?a=1&b=2', 301),
    '/older?a=1&b=2': redirect("/it's_(new)?a=1&b=2", 308),
    '/short': redirect(`${elsewhere.url}long`, 301),
    '/buy?tag=me': redirect('/product', 301),
    '/latest/a': redirect('/v3/a', 301),
    '/soon': redirect('/there', 302),
    '/merged': redirect('/all#merged', 301),
    ...Object.fromEntries(["/it's_(new)?a=1&b=2", '/product', '/v3/a', '/there', '/all'].map((path) => [path, page()])),
  });
  const rest = ['short', 'buy?tag=me', 'latest/a', 'soon', 'merged'].map((path) => url + path).join('\n');
  const text = (path) =>
    `[a](${url}${path}?a=1&b=2#part) <a href="${url}${path}?a=1&amp;b=2">b</a> ${url}${path}?a=1&b=2.\n${rest}`;
  const cwd = scratchFolder({ 'a.md': text('old') });
  const { stdout } = await linkproof(['fix', 'a.md', '--write', ...LOOPBACK], { cwd });
  expect(read(cwd, 'a.md')).toBe(text('it%27s_%28new%29'));
  expect(stdout).toContain('Fixed 3 links in 1 file.\n4 guesses left alone.');
});

test('leaves routes, and the fragments of Markdown, in the letter case that a generator gives them', async () => {
  const text = (file, image) =>
    [
      '[route](/api/sortby/) [bare](api/sortby) [built](/api/sortby.html) [folder](/my-posts/) [page](/legal.html)',
      '![bundled](/my-posts/map.png) [heading](api/SortBy.md#getState) [own](#Usage)',
      `[file](api/${file}.md) ![image](${image}.png)`,
      '# Usage',
    ].join('\n');
  const html = '<a href="/Legal">no ending</a> <a href="/LEGAL">no ending</a> <a href="/Shop/">folder</a>';
  for (const root of [[], ['--root', '.']]) {
    const cwd = scratchFolder({
      'intro.md': text('sortby', 'logo'),
      'api/SortBy.md': '# getState',
      'My-Posts/index.md': '',
      'My-Posts/map.png': '',
      'Logo.png': '',
      'Legal.html': html,
      'shop/index.html': '',
    });
    await linkproof(['fix', '.', '--offline', '--write', ...root], { cwd });
    expect([read(cwd, 'intro.md'), read(cwd, 'Legal.html')]).toEqual([text('SortBy', 'Logo'), html]);
  }
});

test('keeps a citation when its site sends every unknown address to one page, or does not say', async () => {
  const { url, requests } = await serveSite({
    '/kept/first-name': redirect('/kept/second-name', 301),
    '/kept/second-name': page(),
    '/shut/widget': redirect('/shut/gadget', 301),
    '/shut/gadget': page(),
    '/range/spring': page(),
    '*': (request, response) =>
      (request.url.startsWith('/range/') ? redirect('/range/spring', 301) : reply(request.url.startsWith('/shut/') ? 403 : 404))(
        request,
        response,
      ),
  });
  const text = (name) => `<${url}range/lamp> <${url}shut/widget> <${url}kept/${name}>`;
  const cwd = scratchFolder({ 'a.md': text('first-name') });
  await linkproof(['fix', 'a.md', '--write', ...LOOPBACK], { cwd });
  expect(read(cwd, 'a.md')).toBe(text('second-name'));
  expect(requests.filter(({ path }) => path.startsWith('/kept/linkproof-'))).toHaveLength(1);
});

test('guesses are applied one by one, and only on a yes', async () => {
  const cwd = scratchFolder({
    'docs/a.md':
      '[1](instalation.md#x) [2](instalation.md) [3](www.example.com/a?b=1#c) [4](../old/setup.md) [5](#uasge) [6](instalation.md)\n# Usage',
    'docs/installation.md': '',
    'docs/more/setup.md': '',
  });
  const running = linkproof(['fix', 'docs', '--interactive', '--offline'], { cwd });
  running.child.stdin.end('y\n\nyes\ny\ny\n');
  expect((await running).stderr.match(/Apply this guess/g)).toHaveLength(6);
  expect(read(cwd, 'docs/a.md')).toBe(
    '[1](installation.md#x) [2](instalation.md) [3](https://www.example.com/a?b=1#c) [4](../docs/more/setup.md) [5](#usage) [6](instalation.md)\n# Usage',
  );
});

test('a file that was edited meanwhile is left as it is', async () => {
  const cwd = scratchFolder({ 'a.md': '[a](instalation.md)', 'installation.md': '' });
  const running = linkproof(['fix', '.', '-i'], { cwd });
  await new Promise((asked) => running.child.stderr.once('data', asked));
  writeFileSync(join(cwd, 'a.md'), 'New words. [a](instalation.md)');
  running.child.stdin.end('y\n');
  expect(await running).toMatchObject({ code: 1, stderr: expect.stringContaining('changed meanwhile') });
  expect(read(cwd, 'a.md')).toBe('New words. [a](instalation.md)');
});

test("a file's text cannot steer the terminal", async () => {
  const cwd = scratchFolder({ 'a.md': '\x1b[2J [a](A.md)' });
  const { stdout } = await linkproof(['fix', '.'], { cwd });
  expect(stdout).toContain('[a](a.md)');
  expect(stdout).not.toContain('\x1b');
});

test('takes no URL', async () => {
  expect((await linkproof(['fix', 'https://example.com/'])).code).toBe(3);
});
