import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { crawl, crawlLinks, inTurn, otherSite, silent } from '../support/run.ts';
import { article, file, linksTo, page, reply, serveSite } from '../support/site.ts';

const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const dynamic = (make) => (request, response) => make(new URL(request.url, 'http://h'))(request, response);
const titled = (title, ...hrefs) => reply(200, article(title, hrefs.map((href) => `<a href="${href}">on</a>`).join('')));

describe('limits', () => {
  async function threePages() {
    const other = await otherSite({ '*': page() });
    const [rare, next, common] = ['rare', 'next', 'common'].map((name) => other.url + name);
    const site = await serveSite({
      '/': linksTo(rare, next, '/a', '/b'),
      '/a': linksTo('/only-a', common, '/shared'),
      '/b': linksTo(common, '/shared'),
      '*': page(),
    });
    return { site, other, rare, next, common };
  }

  test('--max-external takes the most linked, and then document order', async () => {
    const { site, rare, next, common } = await threePages();
    const report = await crawl(site, { maxExternal: 2 });
    expect([common, rare, next].map(report.resultOf)).toEqual(['ok ok', 'ok ok', 'skipped over-limit']);
    expect(report.summary.complete).toBe(false);
  });

  test('--max-links and --max-requests are exact, and take the most linked', async () => {
    const { site, other, common } = await threePages();
    const byRequests = await crawl(site, { maxRequests: 5, sitemap: false });
    expect([site.requests.length + other.requests.length, byRequests.skipped('request-budget').count]).toEqual([5, 3]);
    for (const report of [byRequests, await crawl(site, { maxLinks: 5 })]) {
      expect([report.summary.checked, report.resultOf(common), report.resultOf('/shared')]).toEqual([5, 'ok ok', 'ok ok']);
    }
  });

  test('--max-pages reads the most linked, and still checks what they link to', async () => {
    const { site } = await threePages();
    const report = await crawl(site, { maxPages: 4 });
    expect([report.summary.pages, report.link('/shared').read, report.link('/only-a').read]).toEqual([4, true, undefined]);
    expect([report.resultOf('/only-a'), report.skipped('unread-pages').count, report.summary.complete]).toEqual([
      'ok ok',
      1,
      false,
    ]);
  });

  test('a link whose second try the budget cuts off is not broken', async () => {
    const site = await serveSite({ '/': linksTo('/a'), '/a': reply(502) });
    expect((await crawl(site, { maxRequests: 2, sitemap: false })).resultOf('/a')).toBe('skipped request-budget');
  });

  test('--budget stops the run and keeps what was found', async () => {
    const report = await crawl(await serveSite({ '/': linksTo('/gone', '/hangs'), '/hangs': silent }), {
      budget: '2s',
      timeout: '1h',
    });
    expect(['/gone', '/hangs'].map(report.resultOf)).toEqual(['broken not-found', 'skipped out-of-time']);
  });

  test('pages that waited longest are read first', async () => {
    const site = await serveSite({ '/': linksTo('/fresh', '/stale', '/never'), '*': page() });
    const lastRead = new Map([
      [`${site.url}fresh`, 9],
      [`${site.url}stale`, 1],
    ]);
    await crawl(site, { sitemap: false, hostConcurrency: 1 }, { lastRead });
    expect(site.requests.map(({ path }) => path)).toEqual(['/', '/never', '/stale', '/fresh']);
  });

  test('a URL over 16 KB is listed and not requested', async () => {
    const site = await serveSite({ '/': linksTo(`/${'a'.repeat(20_000)}`) });
    expect([(await crawl(site, { sitemap: false })).skipped('over-limit').count, site.requests.length]).toEqual([1, 1]);
  });
});

describe('levels', () => {
  const large = () =>
    serveSite({
      '/': linksTo(...numbered(400, (i) => `/blog/post-${i}`), '/shop/pear'),
      '/shop/pear': linksTo('/shop/pear/reviews'),
      '*': page(),
    });

  test('page reads the one given', async () => {
    expect((await crawl(await large(), { level: 'page' })).summary).toMatchObject({
      pages: 1,
      checked: 402,
      requests: 402,
      complete: true,
    });
  });

  test('quick reads 25, sitemap entries first, and checks 200 more', async () => {
    const site = await large();
    site.routes['/sitemap.xml'] = file('text/plain', `${site.url}listed`);
    const report = await crawl(site, { level: 'quick' });
    expect([report.summary.pages, report.summary.checked, report.link('/listed').read]).toEqual([25, 225, true]);
    expect(report.skipped('over-limit').remedy).toContain('--level full');
  });

  test('quick lists the stylesheets that it does not read', async () => {
    const site = await serveSite({
      '/': page('<link rel="stylesheet" href="a.css">'),
      '/a.css': file('text/css', 'a{background:url(b)}'),
    });
    const report = await crawl(site, { level: 'quick' });
    expect([report.summary.broken, report.skipped('unread-stylesheets').examples]).toEqual([0, [`${site.url}a.css`]]);
  });

  test('surface reads 100, one of each pattern first', async () => {
    const report = await crawl(await large(), { level: 'surface' });
    expect([report.summary.pages, report.summary.checked, report.link('/shop/pear/reviews').read]).toEqual([100, 300, true]);
  });
});

describe('bodies without end', () => {
  const endless =
    (type, opening = '') =>
    (_, response) => {
      const chunk = Buffer.alloc(65_536, ' ');
      const pour = () => {
        while (response.write(chunk));
      };
      response.writeHead(200, { 'content-type': type }).write(opening);
      response.on('drain', pour);
      pour();
    };

  test('many endless and inflating pages are cut, listed, and read as far as they went', async () => {
    const bomb = Buffer.concat([gzipSync('<a href="/in-bomb">a</a>'), ...Array(200).fill(gzipSync(Buffer.alloc(2 ** 20, ' ')))]);
    const site = await serveSite({
      '/': linksTo('/bomb', ...numbered(8, (i) => `/endless${i}`)),
      '/bomb': reply(200, bomb, { 'content-encoding': 'gzip' }),
      '*': dynamic(({ pathname }) =>
        pathname.startsWith('/endless') ? endless('text/html', '<a href="/in-endless">a</a>') : reply(404),
      ),
    });
    const report = await crawl(site, { hostConcurrency: 8 }, { maxPageBytes: 3 * 2 ** 20 });
    expect([report.resultOf('/in-bomb'), report.link('/in-endless').pageCount, report.skipped('partly-read').count]).toEqual([
      'broken not-found',
      8,
      9,
    ]);
    expect(report.link('/bomb')).toMatchObject({ verdict: 'ok', notes: ['partly-read'] });
  });

  test('large pages that break off leave room for the next', async () => {
    const breaksOff = (request) =>
      request.socket.end(
        `HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\nContent-Length: 9000000\r\n\r\n${' '.repeat(1_500_000)}`,
      );
    const routes = Object.fromEntries(numbered(6, (i) => [`/${i}`, inTurn(breaksOff, reply(502))]));
    const report = await crawl(await serveSite({ '/': linksTo(...Object.keys(routes)), ...routes }));
    expect(report.summary.broken).toBe(6);
  });

  test('a dripping page is cut at its deadline, and its missing fragments are not believed', async () => {
    const drip = (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).write('<a href="/gone">a</a>');
    const report = await crawl(await serveSite({ '/': linksTo('/drip#later'), '/drip': drip }), { timeout: '1s' });
    expect([report.link('/drip').notes, report.resultOf('/gone')]).toEqual([['partly-read'], 'broken not-found']);
  });

  test("another site's endless page, download or stream simply works", async () => {
    const radio = (_, response) => response.writeHead(200, { 'content-type': 'audio/mpeg' }).write('a');
    const other = await otherSite({ '/page': endless('text/html'), '/download': endless('application/zip'), '/radio': radio });
    const report = await crawlLinks(
      ['page', 'download', 'radio'].map((path) => other.url + path),
      { timeout: '1h' },
    );
    expect([report.summary.ok, report.notChecked]).toEqual([4, []]);
  });
});

describe('traps', () => {
  async function requestsIn(start, make) {
    const site = await serveSite({ '/': linksTo(start, '/gone'), '/gone': reply(404), '*': dynamic(make) });
    const report = await crawl(site, { sitemap: false });
    expect(report.resultOf('/gone')).toBe('broken not-found');
    return { requests: site.requests.length - 2, cut: report.skipped('trap') !== undefined };
  }
  const months = (url) => {
    const [year, month, day] = url.pathname.match(/\d+/g).map(Number);
    const next = month < 12 ? `${year}-${month + 1}` : `${year + 1}-1`;
    return day ? page() : linksTo(`/month/${next}`, `/day/${year}-${month}-1`);
  };
  const number = (url) => Number(url.href.match(/\d+$/)?.[0]);

  test.each([
    ['a calendar', '/day/1', (url) => titled(`Day ${number(url)}`, `/day/${number(url) + 1}`), 1005],
    ['a chain of made-up names', '/a', (url) => titled(url.href, `${url.pathname}a`), 1005],
    ['a calendar with days', `/month/${new Date().getFullYear()}-1`, months, 250],
    ['a path that grows', '/a/', () => linksTo('more/'), 6],
    ['a path that branches', '/a/', () => linksTo('x/', 'y/', 'z/', 'w/'), 700],
    ['session numbers', '/a?s=1', (url) => linksTo(`?s=${number(url) * 2}`, `?s=${number(url) * 2 + 1}`), 150],
    ['filters', '/shop', (url) => titled(url.search, ...numbered(9, (i) => `${url.search || '?'}&filter_${i}=on`)), 12],
  ])('%s is cut and listed', async (_, start, make, most) => {
    const { requests, cut } = await requestsIn(start, make);
    expect([cut, requests <= most]).toEqual([true, true]);
  });

  test.each([
    [
      'long pagination',
      '/list/1',
      (url) =>
        url.pathname.startsWith('/post') || number(url) > 1100
          ? page()
          : linksTo(`/post/${number(url)}`, `/list/${number(url) + 1}`),
      2201,
    ],
    [
      'posts whose names look like dates',
      '/list/1',
      (url) =>
        url.pathname.startsWith('/post') || number(url) > 70
          ? page()
          : linksTo(`/post/${5000 + number(url)}-10-tips`, `/list/${number(url) + 1}`),
      141,
    ],
    [
      'a session in every link',
      '/a',
      () =>
        linksTo(
          `/b;jsessionid=${Math.random()}`,
          `/a?PHPSESSID=${Math.random()}`,
          `/c?sid=${randomBytes(16).toString('hex')}&t=1`,
        ),
      3,
    ],
    [
      'numbered posts',
      '/?p=1',
      (url) => titled(`Post ${number(url)}`, ...(number(url) === 1 ? numbered(300, (i) => `?p=${i + 2}`) : [])),
      301,
    ],
    [
      'a sorted list',
      '/l?sort=name&page=1',
      (url) => titled(`Page ${number(url)}`, `?sort=name&page=${Math.min(80, number(url) + 1)}`),
      80,
    ],
  ])('%s is no trap', async (_, start, make, requests) => {
    expect(await requestsIn(start, make)).toEqual({ requests, cut: false });
  });
});
