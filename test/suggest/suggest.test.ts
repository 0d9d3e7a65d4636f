import { describe, expect, test } from 'vitest';
import { nearestPages } from '../../src/engine/suggest/pages.ts';
import { redirectSuggester } from '../../src/engine/suggest/redirect.ts';
import { hostInPath } from '../../src/engine/suggest/scheme.ts';
import { anchors, checkCommandIn, checkIn, LOOPBACK } from '../files/support.ts';
import { link, SITE } from '../report/samples.ts';
import { linkproof } from '../support/command.ts';
import { file, html, linksTo, page, redirect, reply, serveSite } from '../support/site.ts';

const advice = (run, url) =>
  (run.link(url).suggestions ?? []).map(({ kind, url, sure }) => `${kind} ${url}${sure ? ' (sure)' : ''}`);

test('a permanent redirect suggests its end, unless that is a home or sign-in page', async () => {
  const other = await serveSite(
    {
      '/moved': redirect('/new', 301),
      '/temporary': redirect('/meanwhile', 302),
      '/mixed': redirect('/temporary', 301),
      '/retired': redirect('/', 301),
      '/members': redirect('/login', 301),
      '/gate': redirect('/door', 301),
      '/door': reply(200, html('Welcome', '<form><input type="password"></form>')),
      '/manual/': redirect('/manual/3.12/', 301),
      '*': page(),
    },
    { host: '127.0.0.2' },
  );
  const paths = ['moved', 'manual/', 'temporary', 'mixed', 'retired', 'members', 'gate'].map((path) => other.url + path);
  const site = await serveSite({ '/': linksTo(...paths) });
  const run = await checkIn({}, [site.url, ...LOOPBACK]);
  expect(paths.map((url) => advice(run, url))).toEqual([
    [`redirect ${other.url}new (sure)`],
    [`redirect ${other.url}manual/3.12/`],
    [],
    [],
    [],
    [],
    [],
  ]);
});

const moved = (from, to) => link(from, 'moved', [], { finalUrl: SITE + to, redirects: [{ to: SITE + to }] });
const areSure = (...links) => links.map((one) => redirectSuggester(links)(one).sure);

test.each([
  ['/guide', '/guide/', true],
  ['/Guide/Set_Up.html', '/guide/set-up/', true],
  ['/guide/index.html', '/guide/', true],
  ['/docs/install', '/manual/admin/install', true],
  ['/docs/set-up', '/docs/installation', true],
  ['/questions/12', '/questions/12/how-to-prune', true],
  ['/search/tips', '/help/search/tips', true],
  ['/blog/2019/the-lock', '/blog/', false],
  ['/blog/2019/the-lock', '/blog/the-lock', false],
  ['/blog/the-lock', '/blog/index.html', false],
  ['/the-lock', '/blog', false],
  ['/docs/the-lock', '/docs/overview', false],
  ['/wiki/The_Lock', '/wiki/Main_Page', false],
  ['/blog/the-lock', '/search/the-lock', false],
  ['/blog/the-lock', '/blog/tag/the-lock', false],
  ['/blog/the-lock', '/blog/security/doors', false],
  ['/blog/the-lock', '/company/our-story', false],
  ['/blog/the-lock', '/blog/page-not-found', false],
  ['/item/12', '/item/13', false],
  ['/docs/9.4/select', '/docs/current/select', false],
  ['/api/users', '/api/v2/users', false],
  ['/pricing', '/de-de/pricing', false],
  ['/', '/spring-sale', false],
])('a redirect from %s to %s is sure: %s', (from, to, sure) => {
  expect(areSure(moved(from, to))).toEqual([sure]);
});

test('different links that land on one page are guesses, and spellings of one link are not different', () => {
  expect(areSure(moved('/a/one', '/a/all-in'), moved('/a/two', '/a/all-in'), moved('/a/all-in.html', '/a/all-in'))).toEqual([
    false,
    false,
    true,
  ]);
  expect(areSure(moved('/a/one', '/a/uno'), moved('/a/one/', '/a/uno'))).toEqual([true, true]);
});

test("a web address's letter case is a sure fix for a file, and a guess for a route", () => {
  const found = nearestPages([`${SITE}/Map.pdf`, `${SITE}/s/aB`], [`${SITE}/map.pdf`, `${SITE}/s/ab`]);
  expect([...found.values()].map(({ kind, sure }) => `${kind} ${sure}`)).toEqual(['letter-case true', 'letter-case false']);
});

test('a crawl suggests the nearest page and fragment, and a lost scheme', async () => {
  const broken = ['/Guide/Install', '/guide/instal', '/old/install', '/www.example.com/a', '/unrelated'];
  const site = await serveSite({
    '/': linksTo('/guide/install#Linux', '/guide/install#windoes', '/guide/install#step-2', ...broken),
    '/guide/install': page('<p id="linux"><p id="windows"><p id="step-1">'),
  });
  const run = await checkIn({}, [site.url, '--no-external']);
  const install = `${site.url}guide/install`;
  expect(broken.map((path) => advice(run, site.origin + path))).toEqual([
    [`letter-case ${install}`],
    [`nearest-page ${install}`],
    [`nearest-page ${install}`],
    ['scheme https://www.example.com/a'],
    [],
  ]);
  expect(run.link(install).suggestions).toEqual([
    { kind: 'letter-case', url: `${install}#linux`, sure: true, fragment: 'Linux' },
    { kind: 'nearest-fragment', url: `${install}#windows`, sure: false, fragment: 'windoes' },
  ]);
});

test('a repair that the crawl has seen to work is not requested again', async () => {
  const site = await serveSite({ '/': linksTo('/quince', '/quince),'), '/quince': page() });
  const run = await checkIn({}, [site.url]);
  expect(advice(run, `${site.url}quince),`)).toEqual([`repair ${site.url}quince (sure)`]);
  expect(site.hits('/quince')).toHaveLength(1);
});

test('a built site is never pointed at a file outside it, and may be at one that nothing links to', async () => {
  const files = {
    'README.md': '',
    'pricing.html': '',
    'dist/index.html': `${anchors('pricing')}<img src="img/logo.png">`,
    'dist/img/logo.svg': '',
  };
  const run = await checkIn(files, ['dist', 'README.md']);
  expect([advice(run, 'dist/pricing'), advice(run, 'dist/img/logo.png')]).toEqual([[], ['nearest-page dist/img/logo.svg']]);
});

test('a dead folder stays one entry of the report, though each of its links has a nearest page', async () => {
  const names = [...'abcdefg'].map((letter) => `${letter}.html`);
  const files = {
    ...Object.fromEntries(names.map((name) => [name, ''])),
    'index.html': anchors(...names.map((name) => `old/${name}`)),
  };
  const run = await checkIn(files, ['.']);
  expect(advice(run, 'old/a.html')).toEqual(['nearest-page a.html']);
  expect((await linkproof(['check', '.'], { cwd: run.cwd })).stdout).toContain('7 links under old/');
});

test.each([
  ['a/post-12', ['a/post-13'], undefined],
  ['a/logo.png', ['a/logo.html'], undefined],
  ['a/faq', ['a/far'], undefined],
  ['x/setup', ['a/setup', 'b/setup'], undefined],
  ['docs/v1/setup', ['blog/setup', 'docs/setup/index.html'], 'docs/setup/index.html'],
  ['a/about.htm', ['a/about.html', 'b/about.htm'], 'a/about.html'],
  ['docs/serch.html', ['docs/search/index.js'], undefined],
  ['old/search/index.js', ['search.html', 'lib/search/index.js'], 'lib/search/index.js'],
])('the nearest page to %s among %j is %s', (missing, living, wanted) => {
  expect(nearestPages([missing], living).get(missing)?.url).toBe(wanted);
});

test('a slip is found at either end of a name, in a folder of thousands', () => {
  const word = (n) =>
    [...(n * 2654435761).toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join('');
  const living = Array.from({ length: 5000 }, (_, n) => `/p/${word(n + 1)}`);
  const meant = living.slice(0, 200);
  const missing = meant.map((path, n) => (n % 2 ? `/p/_${path.slice(4)}` : `${path.slice(0, -1)}_`));
  const found = nearestPages(missing, living);
  expect(missing.map((path) => found.get(path)?.url)).toEqual(meant);
});

test.each([
  ['https://a.test/blog/example.org/x?y=1', 'https://a.test/blog/post', 'https://example.org/x?y=1'],
  ['https://a.test/https//example.org/', 'https://a.test/', 'https://example.org/'],
  ['docs/www.example.pl', 'docs/a.md', 'https://www.example.pl/'],
  ['docs/install.sh', 'docs/a.md', undefined],
  ['docs/me@example.com', 'docs/a.md', undefined],
  ['https://a.test/reviews/example.com', 'https://a.test/', undefined],
  ['example.com/docs/gone.md', 'example.com/docs/a.md', undefined],
])('%s on %s lost its scheme: %s', (address, on, wanted) => {
  expect(hostInPath(new URL(address, 'https://a.test/').href, new URL(on, 'https://a.test/').href)?.url).toBe(wanted);
});

describe('--archive', () => {
  const snapshot = (url, status = '200') => ({ closest: { available: true, url, timestamp: '20130919044612', status } });
  async function run(paths, answer, args = ['--archive'], index = (_query) => file('application/json', '[]')) {
    const other = await serveSite({ '/alive': file('image/png') }, { host: '127.0.0.2' });
    const asked = [];
    const respond = (request, response) => {
      const { pathname, searchParams } = new URL(request.url, 'http://x');
      if (pathname === '/cdx/search/cdx') return index(Object.fromEntries(searchParams))(request, response);
      asked.push(searchParams.get('url').slice(other.url.length));
      answer(asked.at(-1))(request, response);
    };
    const archive = await serveSite({ '*': respond }, { host: '127.0.0.3' });
    const text = paths.map((path) => `![a](${other.url}${path})`).join('\n');
    const result = await checkCommandIn({ 'a.md': text }, ['a.md', ...args, ...LOOPBACK], {
      env: { LINKPROOF_ARCHIVE_URL: `${archive.url}wayback/available` },
    });
    return { ...result, asked, adviceFor: (path) => advice(result, other.url + path) };
  }

  test('suggests a good copy of a dead page, and asks about nothing else', async () => {
    const answers = {
      'a?x=1&y=2': snapshot('http://web.archive.org/web/20130919044612/http://example.com/'),
      error: snapshot('http://web.archive.org/web/2/http://example.com/', '404'),
      foreign: snapshot('https://elsewhere.example/'),
      none: {},
    };
    const paths = Object.keys(answers);
    const result = await run([...paths, 'alive', 'b?token=abc'], (path) =>
      file('application/json', JSON.stringify({ archived_snapshots: answers[path] })),
    );
    expect(result.asked).toEqual(paths);
    expect(paths.map(result.adviceFor)).toEqual([
      ['archive https://web.archive.org/web/20130919044612/http://example.com/'],
      [],
      [],
      [],
    ]);
    expect(result.report.notices).toEqual([]);
  });

  test.each([
    [reply(429), 1, '429'],
    [reply(200, '<p>Down for repairs'), 3, 'could not be read'],
  ])('stops when the service refuses or fails, and says so', async (answer, requests, why) => {
    const result = await run(['a', 'b', 'c', 'd'], () => answer);
    expect(result.asked).toHaveLength(requests);
    expect([result.code, result.report.notices]).toEqual([2, [expect.stringMatching(new RegExp(`4 dead links.*${why}`))]]);
  });

  test('an empty answer is put to the index, and is no answer if that fails', async () => {
    const empty = () => file('application/json', '{"archived_snapshots":{}}');
    const rows = [
      ['timestamp', 'original'],
      ['20130919044612', 'http://example.com/a?b'],
    ];
    const answers = {
      kept: file('application/json', JSON.stringify(rows)),
      none: file('application/json', ''),
      busy: reply(503),
    };
    const queries = [];
    const result = await run(Object.keys(answers), empty, ['--archive'], (query) => {
      queries.push(query);
      return answers[query.url.split('/').at(-1)];
    });
    expect(queries[0]).toMatchObject({ matchType: 'exact', filter: 'statuscode:200', limit: '-1' });
    expect(Object.keys(answers).map(result.adviceFor)).toEqual([
      [expect.stringMatching(/^archive http:\/\/127.0.0.3:\d+\/web\/20130919044612\/http:\/\/example.com\/a\?b$/)],
      [],
      [],
    ]);
    expect(result.report.notices).toEqual([expect.stringMatching(/no answer for 1 dead link\..*503/)]);
  });

  test('is off unless asked for', async () => {
    expect((await run(['a'], () => reply(500), [])).asked).toEqual([]);
  });
});
