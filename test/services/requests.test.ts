import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openCache } from '../../src/sources/cache/cache.ts';
import { scratchFolder } from '../support/command.ts';
import { inTurn } from '../support/run.ts';
import { article, file, html, page, redirect, reply } from '../support/site.ts';
import { json, serveWeb } from './web.ts';

const isGone = ({ url }) => url.includes('Gone');
const either = (gone, living) => (request, response) => (isGone(request) ? gone : living)(request, response);
const watch = (status) =>
  reply(200, html('YouTube', `<script>/*${' '.repeat(600_000)}*/"playabilityStatus":{"status":"${status}"}</script>`));
const youtube = () => ({
  'www.youtube.com/oembed': either(reply(404, 'Not Found'), json(200, { title: 'Pears' })),
  'www.youtube.com/watch': either(watch('ERROR'), watch('OK')),
  'other.test/short': redirect('https://youtu.be/Gone0000002', 301, { 'set-cookie': 'visit=1' }),
});
const [LIVING, GONE] = ['https://www.youtube.com/watch?v=Living00001', 'https://www.youtube-nocookie.com/embed/Gone0000001'];
const results = ({ links }) =>
  Object.fromEntries(links.filter(({ internal }) => !internal).map((link) => [link.url, link.reason]));

test("a video is judged by its witnesses, also behind a redirect, and they get none of the user's headers", async () => {
  const web = await serveWeb(youtube());
  const report = await web.crawl([LIVING, GONE, 'https://other.test/short'], { header: ['X-Key: 1234abcd'], basicAuth: 'a:b' });
  expect(results(report)).toEqual({ [LIVING]: 'ok', [GONE]: 'removed', 'https://other.test/short': 'removed' });
  expect(report.link(GONE).status).toBe(404);
  expect(web.requests.filter(({ address }) => address.includes('Living'))).toHaveLength(1);
  for (const { headers } of web.hits('www.youtube.com'))
    expect([headers.authorization, headers.cookie, headers['x-key']]).toEqual([undefined, undefined, undefined]);
  expect(report.summary.requests).toBe(web.requests.length);
});

test('a witness that is ignored is not asked, nor one of a host that has credentials', async () => {
  const web = await serveWeb(youtube());
  await web.check([LIVING], { ignore: ['/oembed'] });
  await web.check([LIVING], { hosts: { 'www.youtube.com': { header: ['Cookie: a=1'] } } });
  expect(web.requests.map(({ address }) => `https://${address}`)).toEqual([LIVING, LIVING]);
});

test.each([
  ['fails', reply(500)],
  ['asks for a long wait', reply(429, '', { 'retry-after': '3600' })],
])('an API that %s is soon left alone, and the pages decide', async (_, api) => {
  const web = await serveWeb({
    'discord.com/*': (request, response) => (request.url.startsWith('/api/') ? api : page())(request, response),
  });
  const invites = Array.from({ length: 20 }, (_, index) => `https://discord.com/invite/a${index}`);
  const report = await web.crawl(invites, { hostConcurrency: 1 });
  expect(new Set(Object.values(results(report)))).toEqual(new Set(['ok']));
  expect(web.hits('discord.com/api/').length).toBeLessThan(10);
});

test("an API's short wait is kept", async () => {
  const web = await serveWeb({
    'discord.com/api/v10/invites/a': inTurn(reply(429, '', { 'retry-after': '0' }), json(404, { code: 10006 })),
  });
  expect((await web.check(['https://discord.gg/a'])).links[0].reason).toBe('removed');
});

test('the cache keeps what a witness confirmed, and not what it left in doubt', async () => {
  const web = await serveWeb({ ...youtube(), 'discord.com/invite/a': page() });
  const path = join(scratchFolder(), 'cache.json');
  for (let run = 0; run < 2; run++) {
    const cache = await openCache(path, [], {});
    const report = await web.check([LIVING, GONE, 'https://discord.com/invite/a'], {}, { sources: [cache.source] });
    expect(report.links.map(({ verdict }) => verdict)).toEqual(['broken', 'ok', 'ok']);
    await cache.close();
  }
  expect([web.requests.filter(({ address }) => address.includes('Living')).length, web.hits('discord.com/api').length]).toEqual([
    1, 2,
  ]);
});

test("a video that Vimeo's API describes works though its page refuses robots, unless the page is gone", async () => {
  const web = await serveWeb({
    'vimeo.com/api/oembed.json': json(200, { type: 'video' }),
    'player.vimeo.com/video/1': reply(401),
  });
  const report = await web.check(['https://player.vimeo.com/video/1', 'https://vimeo.com/1']);
  expect(report.links.map(({ reason }) => reason)).toEqual(['not-found', 'ok']);
});

test('a badge is read with one request', async () => {
  const web = await serveWeb({ 'img.shields.io/*': file('image/svg+xml', '<svg aria-label="npm: package not found"></svg>') });
  const { links } = await web.check([{ url: 'https://img.shields.io/npm/v/pears.svg', kind: 'image' }]);
  expect([links[0].evidence, web.requests.length]).toEqual(['The badge shows an error: “npm: package not found”.', 1]);
});

test("GitHub's anchors are read from the data for its script", async () => {
  const data = (payload) => reply(200, html('GitHub', `<script type="application/json">${JSON.stringify(payload)}</script>`));
  const web = await serveWeb({
    'github.com/a/b': data({ richText: '<a id="user-content-usage"></a><a id="user-content-café"></a>' }),
    'github.com/a/b/blob/main/c.js': data({ rawLines: ['a = ["\\"]', '', 'c'] }),
    'github.com/a/b/blob/main/large.js': data({ rawLines: null }),
    'github.com/a/b/issues/1': page('<p id="user-content-a">'),
  });
  const good = [
    '#Usage',
    '#café',
    '#readme',
    '/blob/main/c.js#L3',
    '/blob/main/c.js#L2C1-L3C4',
    '/blob/main/large.js#L9',
    '/issues/1#issuecomment-2',
  ];
  const links = [...good, '#install', '/blob/main/c.js#L4-L9'].map((rest) => `https://github.com/a/b${rest}`);
  const report = await web.crawl(links, { externalFragments: true });
  expect(report.links.flatMap(({ foundOn = [] }) => foundOn.flatMap((place) => place.missingFragment ?? [])).sort()).toEqual([
    'L4-L9',
    'install',
  ]);
});

describe("GitHub's token", () => {
  const value = 'ghp_0123456789abcdefghij';
  const [user, operator] = [{ githubToken: { value, isOperators: false } }, { githubToken: { value, isOperators: true } }];
  const LIMITED = reply(429, '', { 'retry-after': '3600' });
  const signedIn = (handler) => (request, response) => (request.headers.authorization ? handler : LIMITED)(request, response);
  const github = () => ({
    'github.com/*': signedIn(page()),
    'github.com/a/open/wiki/Away': signedIn(redirect(`https://other.test/${value}`)),
    'raw.githubusercontent.com/*': signedIn(file('text/plain')),
    'api.github.com/repos/a/open': json(200, { private: false }),
    'api.github.com/repos/a/open/contents/there': json(200, {}),
    'api.github.com/repos/a/secret': json(200, { private: true }),
    'api.github.com/repos/a/guarded': json(403, {}),
    'api.github.com/*': json(404, { message: 'Not Found' }),
    'other.test/*': page(),
  });
  const at = (...paths) => paths.map((path) => `https://github.com/a/${path}`);
  const hostsWithToken = ({ requests }) =>
    [...new Set(requests.flatMap(({ host, headers }) => (headers.authorization ? host : [])))].sort();

  test('is not sent while GitHub answers', async () => {
    const web = await serveWeb({ 'github.com/*': page() });
    await web.check(at('open'), {}, user);
    expect([web.requests.length, hostsWithToken(web)]).toEqual([1, []]);
  });

  test('settles links as a visitor would meet them, goes to GitHub alone, and is masked', async () => {
    const web = await serveWeb(github());
    const urls = [
      ...at('open/blob/main/there', 'open/blob/main/not', 'secret', 'none', 'open/wiki/Away'),
      'https://raw.githubusercontent.com/a/guarded/main/b',
    ];
    const lines = [];
    const report = await web.check(urls, { onTrace: (event) => lines.push(event) }, user);
    expect(urls.map((url) => report.link(url).reason)).toEqual([
      'ok',
      'removed',
      'removed',
      'removed',
      'redirected',
      'rate-limited',
    ]);
    expect(hostsWithToken(web)).toEqual(['api.github.com', 'github.com']);
    expect(web.hits('api.github.com/repos/a/open').filter(({ address }) => address.endsWith('open'))).toHaveLength(1);
    expect(JSON.stringify([report.links, lines])).not.toContain(value);
  });

  test("of a server's operator shows nothing of private repositories", async () => {
    const web = await serveWeb(github());
    const { links } = await web.check(at('open/blob/main/there'), {}, operator);
    expect(links[0].reason).toBe('ok');
    const shown = [];
    for (const url of at('secret', 'guarded', 'none'))
      shown.push({ ...(await web.check([url], {}, operator)).links[0], url: '', finalUrl: '' });
    expect(shown).toEqual(Array(3).fill({ ...shown[0], reason: 'rate-limited' }));
    expect(hostsWithToken(web)).toEqual(['api.github.com']);
  });

  test('that is rejected condemns nothing', async () => {
    const web = await serveWeb({ 'github.com/*': signedIn(reply(404)), 'api.github.com/*': json(401, {}) });
    expect((await web.check(at('open'), {}, user)).links[0].reason).toBe('rate-limited');
  });
});

test('example domains are skipped, unless the checked site is in one or they are allowed', async () => {
  const web = await serveWeb({ 'cdn.example.com/a': page(), 'example.org/b': reply(200, article('B')) });
  const urls = ['https://cdn.example.com/a', 'https://example.org/b'];
  expect(Object.values(results(await web.crawl(urls)))).toEqual(['example-domain', 'example-domain']);
  expect(web.requests.map(({ host }) => host)).toEqual(['own.test']);
  expect(results(await web.crawl(urls, {}, {}, 'example.com'))).toEqual({ [urls[0]]: 'ok', [urls[1]]: 'example-domain' });
  expect((await web.crawl(urls, { allowActions: ['example.org'] })).link(urls[1]).reason).toBe('ok');
});

test('a bare consent or sign-in page that every address leads to is no soft 404', async () => {
  const bare = reply(200, html('Pears', '<form><button>Go on</button></form>', '<meta name="robots" content="noindex">'));
  const web = await serveWeb({
    'other.test/*': (request, response) =>
      redirect(`/${request.url.startsWith('/news/') ? 'consent' : 'sso'}?next=${request.url}`)(request, response),
    'other.test/consent': bare,
    'other.test/sso': bare,
  });
  const report = await web.check(['https://other.test/news/a', 'https://other.test/staff/a']);
  expect(report.links.map(({ reason }) => reason)).toEqual(['consent-page', 'sign-in-page']);
});
