import { describe, expect, test } from 'vitest';
import { file, page, redirect, serveSite } from '../support/site.ts';
import { anchors, checkIn, LOOPBACK } from './support.ts';

const canonical = (url) => `<link rel="canonical" href="${url}">`;
const sitemap = (...urls) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
const production = () => serveSite({ '/blog/': page() }, { host: '127.0.0.2' });

describe('a folder', () => {
  const built = (base) => ({
    'dist/index.html': canonical(base) + anchors('/repo/new', '/repo', '/repo/guide/', '/blog/'),
    'dist/new.html': canonical(`${base}new`) + anchors(`${base}guide/#none`),
    'dist/guide/index.html': '',
    'dist/sitemap.xml': sitemap(base, `${base}new`, `${base}removed`),
  });

  test('stands in for the production address, and only for what lies under its prefix', async () => {
    const live = await production();
    const run = await checkIn(built(`${live.url}repo/`), ['dist', '--base-url', `${live.url}repo`, ...LOOPBACK]);
    expect([run.broken, run.fragments, run.report.notices]).toEqual([['dist/removed'], ['dist/guide/index.html#none'], []]);
    expect(run.link('dist/removed').foundOn[0].page).toBe('dist/sitemap.xml');
    expect(live.requests.map(({ path }) => path)).toEqual(['/blog/']);
  });

  test('without it, or with the wrong one, the run names the address', async () => {
    const files = built('https://example.com/repo/');
    for (const args of [[], ['--base-url', 'https://example.org/repo/']]) {
      const { report } = await checkIn(files, ['dist', '--offline', ...args]);
      expect(report.notices).toContainEqual(expect.stringMatching(/add --base-url https:\/\/example.com\/repo\/$/));
    }
  });

  test('a sitemap or a prefix alone gives it away', async () => {
    const files = { 'index.html': anchors('/a/b/one', '/a/b/two'), 'one.html': '', 'two.html': '' };
    expect((await checkIn(files, ['.'])).report.notices).toEqual([expect.stringContaining('served under /a/b/')]);
    const mapped = { 'index.html': '', 'sitemap.xml': sitemap('https://example.com/x/a/b', 'https://example.com/x/c') };
    expect((await checkIn(mapped, ['.', '--offline'])).report.notices).toEqual([expect.stringMatching(/example.com\/x\/$/)]);
  });

  test("one article's canonical link to where it first appeared is no mismatch", async () => {
    const files = { 'index.html': '', 'post.html': canonical('https://magazine.example/2020/post') };
    expect((await checkIn(files, ['.', '--offline'])).report.notices).toEqual([]);
  });

  test('www and http are the same site', async () => {
    const files = { 'index.html': anchors('http://www.example.com/a', 'https://example.com/b'), 'a.html': '' };
    expect((await checkIn(files, ['.', '--offline', '--base-url', 'https://example.com'])).broken).toEqual(['b']);
  });
});

describe('a preview server', () => {
  test.each([
    ['at the same prefix', '/repo/', '/repo/', '/repo/'],
    ['that redirects to the prefix', '/repo/', '/repo/', '/'],
    ['at its top', '/repo/', '/', '/'],
    ['in a folder of its own', '/', '/pr-12/', '/pr-12/'],
  ])('%s stands in for production', async (_, prefix, top, start) => {
    const live = await production();
    const base = live.origin + prefix;
    const preview = await serveSite({
      '/': redirect(top),
      [top]: page(anchors('new', `${base}gone`), canonical(base)),
      [`${top}new`]: page('', canonical(`${base}new`)),
      [`${top}orphan`]: page(),
      '/sitemap.xml': file('application/xml', sitemap(base, `${base}orphan`)),
    });
    const run = await checkIn({}, [preview.origin + start, '--base-url', base, ...LOOPBACK]);
    expect([run.broken, run.report.notices, live.requests]).toEqual([[`${preview.origin}${top}gone`], [], []]);
    expect(run.link(`${preview.origin}${top}orphan`).read).toBe(true);

    const without = await checkIn({}, [preview.origin + start, ...LOOPBACK]);
    expect(without.report.notices).toEqual([expect.stringContaining(`--base-url ${live.origin}/`)]);
  });

  test('the sitemap under the prefix is found', async () => {
    const base = 'https://example.com/repo/';
    const preview = await serveSite({
      '/repo/': page(),
      '/repo/sitemap.xml': file('application/xml', sitemap(base, `${base}removed`)),
    });
    expect((await checkIn({}, [`${preview.url}repo/`, '--base-url', base, '--no-external'])).broken).toEqual([
      `${preview.url}repo/removed`,
    ]);
  });
});
