import { expect, test } from 'vitest';
import { link, mixed, place, quoting, read, render, report } from './samples.ts';

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

test('a clean site takes three lines', async () => {
  expect(await render('text', report([read('/'), link('/a.png', 'ok')]))).toBe(
    'Links of https://example.com/\n✓ No broken links\n  1 page, 2 links checked in 1.9 s. Health 100%.\n',
  );
});

test('an incomplete run claims nothing about the whole site', async () => {
  expect(await render('text', report([read('/')], { summary: { complete: false } }))).toContain('in the part that was checked');
});

test('a target on many pages is one entry with its first few places', async () => {
  const text = await render(
    'text',
    report([
      link(
        '/gone',
        'not-found',
        many(40, (n) => `/p${n}`),
      ),
      read('/'),
    ]),
  );
  expect(text).toContain(`✗ https://example.com/gone
  Evidence of not-found.
  on https://example.com/p0:4:9  "Pears"
     https://example.com/p1:4:9  "Pears"
     https://example.com/p2:4:9  "Pears"
     and 37 more pages
`);
});

const deadFolder = () => [
  ...many(400, (n) => link(`/matrix/v1/${n}.html`, 'not-found', ['/'])),
  link('/lone', 'not-found', ['/a']),
  read('/'),
];

test('a dead folder is one entry, and buries nothing', async () => {
  const text = await render('text', report(deadFolder()));
  expect(text).toContain('✗ 400 links under https://example.com/matrix/v1/');
  expect(text).toContain('✗ https://example.com/lone');
  expect(text.split('\n').length).toBeLessThan(25);
});

test('broken links in a folder that works are separate faults', async () => {
  const text = await render('text', report([...many(30, (n) => link(`/blog/${n}`, 'not-found', ['/'])), read('/blog/alive')]));
  expect(text.match(/^✗ https:/gm)).toHaveLength(30);
});

test('-v lists every link and place', async () => {
  const text = await render('text', report(deadFolder()), { verbose: true });
  expect(text.match(/^✗ https:/gm)).toHaveLength(401);
});

test('what is left out is counted by reason', async () => {
  const links = many(30, (n) => link(`https://host${n}.test/`, n < 20 ? 'timeout' : 'dns-failure', ['/']));
  expect(await render('text', report([...links, read('/')]))).toContain(
    'and 25 more (15 timeout, 10 dns-failure). -v lists them all.',
  );
});

test('our own outage is reported once, not for each link', async () => {
  const links = many(30, (n) => link(`https://host${n}.test/`, 'local-failure', ['/']));
  const text = await render(
    'text',
    report([...links, read('/')], { notChecked: [{ reason: 'network-down', count: 30, remedy: '' }] }),
  );
  expect(text).toContain('30 links that the network could not reach');
  expect(text).not.toContain('.test');
});

test('-q shows only what is broken or fails, and nothing for a clean site', async () => {
  const text = await render('text', mixed(), { quiet: true, failOn: ['missing-fragment'] });
  expect(text).toMatch(/^Broken[\s\S]*#taem/);
  expect(text).not.toMatch(/walled|Not checked/);
  expect(await render('text', report([read('/')]), { quiet: true })).toBe('');
});

test('sentences wrap at the width, and URLs stay whole', async () => {
  const url = `/${'long/'.repeat(30)}`;
  const links = [link(url, 'not-found', [place('/', { text: 'word '.repeat(40) })], { evidence: 'word '.repeat(60) })];
  const lines = (await render('text', report(links), { width: 80 })).split('\n');
  expect(lines.filter((line) => line.length > 80)).toEqual([`✗ https://example.com${url}`]);
});

test('a terminal gets colour and clickable places, and the same words', async () => {
  const coloured = await render('text', mixed(), { colour: true });
  expect(coloured).toContain('\x1b[31m');
  expect(coloured).toContain('\x1b]8;;https://example.com/about\x1b\\https://example.com/about:4:9');
  expect(coloured.replace(/\p{Cc}\[\d+m|\p{Cc}\]8;;\P{Cc}*\p{Cc}\\/gu, '')).toBe(await render('text', mixed()));
});

test('text from a page is no command to a CI runner', async () => {
  const text = await render('text', quoting('::error::a ##[add-mask]b ##vso[task.complete]'), { width: 20, verbose: true });
  expect(text).not.toMatch(/^\s*::|##(vso)?\[/m);
});
