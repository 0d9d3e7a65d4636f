import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { checkList, inTurn, otherSite } from '../support/run.ts';
import { article, file, html, linksTo, listen, page, redirect, reply, serveSite } from '../support/site.ts';
import { app, json, render, script, shell, siteThatKeepsLoading } from './support.ts';

const NOT_FOUND = "'<h1>Page not found</h1>'";
const routed = (views, path = 'location.pathname') => `show(${JSON.stringify(views)}[${path}] ?? ${NOT_FOUND})`;

test('finds what scripts add: late links, shadow roots, lazy images, backgrounds and failed requests', async () => {
  const code = `
    setTimeout(() => document.body.insertAdjacentHTML('afterbegin', '<a href="late">Late</a><a href="#built">Built</a><a href="#never">Never</a>'), 700);
    document.getElementById('host').attachShadow({ mode: 'open' }).innerHTML = '<p id="x"></p>';
    document.getElementById('host').shadowRoot.firstChild.attachShadow({ mode: 'open' }).innerHTML = '<a href="/shadow">In the shade</a>';
    document.querySelector('h1').id = 'built';
    document.querySelector('[href="/placeholder"]').href = '/filled';
    new IntersectionObserver(([seen]) => { if (seen.isIntersecting) seen.target.src = '/lazy.png'; }).observe(document.getElementById('lazy'));
    const sheet = new CSSStyleSheet();
    sheet.replaceSync('h1 { background: url(/background.png) }');
    document.adoptedStyleSheets = [sheet];
    import('/chunk.js').catch(() => {});
    fetch('/data.json'); fetch('/me'); fetch('/fine.json');`;
  const body = `<div id="host"></div>\n<a href="/written">Written</a><a href="/placeholder">Filled</a><div style="height:6000px"></div>
    <img id="lazy" width="9" height="9" alt="Lazy"><div style="height:6000px"></div><script>${code}</script>`;
  const site = await serveSite({
    '/': page(body),
    '/filled': file('text/plain'),
    '/me': reply(401),
    '/chunk.js': shell(''),
    '/fine.json': json({}),
  });
  const report = await render(site, { render: true });

  const broken = report.links.filter(({ verdict }) => verdict === 'broken').map(({ url }) => url.replace(site.origin, ''));
  expect(broken.sort()).toEqual(['/background.png', '/chunk.js', '/data.json', '/late', '/lazy.png', '/shadow', '/written']);
  expect(report.link('/written').foundOn).toMatchObject([{ line: 2, column: 10, text: 'Written' }]);
  expect(report.link('/shadow').foundOn).toMatchObject([{ line: 1, column: 1, text: 'In the shade' }]);
  expect(report.link('/').foundOn.map(({ missingFragment }) => missingFragment)).toEqual(['never']);
  expect([report.resultOf('/filled'), report.link('/placeholder'), report.link('/me')]).toEqual(['ok ok', undefined, undefined]);
});

test('auto renders only the pages that look built by script', async () => {
  const adds = `<a href="/app">App</a><script>document.write('<a href="/from-article">x</a>')</script>`;
  const site = await serveSite({ '/': page(adds), '/app': shell(`show('<a href="/from-app">x</a>')`) });
  const report = await render(site);
  expect([report.resultOf('/from-app'), report.link('/from-article'), report.notChecked]).toEqual([
    'broken not-found',
    undefined,
    [],
  ]);
});

test('a route is judged by what it shows, even when it is not read', async () => {
  const views = {
    '/': '<a href="/about">a</a><a href="/gone">g</a><a href="/empty">e</a>',
    '/about': '<h1>About</h1><section style="display:none"><h1>Page not found</h1></section><a href="/deeper">d</a>',
    '/empty': '',
  };
  const site = await serveSite({ '*': shell(routed(views)) });
  const report = await render(site, { level: 'page' });
  expect(['/about', '/gone', '/empty', '/deeper'].map(report.resultOf)).toEqual([
    'ok ok',
    'broken soft-404',
    'broken soft-404',
    undefined,
  ]);
  const again = await checkList(site, ['/gone', '/empty'], { render: 'auto' });
  expect(['/gone', '/empty'].map(again.resultOf)).toEqual(['broken soft-404', 'broken soft-404']);
});

test('a wordy not-found view is confirmed by a made-up neighbour', async () => {
  const wordy = article('Page not found').match(/<body>(.*)<\/body>/)[1];
  const views = {
    '/': '<a href="/gone">g</a><a href="/essay">e</a>',
    '/essay': `<h1>Not Found</h1>${'<p>A poem on what was lost.'.repeat(20)}`,
  };
  const site = await serveSite({ '*': shell(`show(${JSON.stringify(views)}[location.pathname] ?? ${JSON.stringify(wordy)})`) });
  expect(['/gone', '/essay'].map((await render(site)).resultOf)).toEqual(['broken soft-404', 'ok ok']);
});

test('hash routes are pages of their own', async () => {
  const views = {
    '': '<a href="#/about">About</a><a href="#/gone">Gone</a><a href="#/logout">Out</a>',
    '#/about': '<h1>About</h1><a href="/dead.pdf">A file</a><a href="#/">Home</a>',
  };
  const site = await serveSite({ '/': shell(routed(views, 'location.hash')) });
  const report = await render(site);
  expect(['#/about', '#/gone', '#/logout'].map(report.resultOf)).toEqual(['ok ok', 'broken soft-404', 'skipped action-link']);
  expect(report.link('/dead.pdf').foundOn).toMatchObject([{ page: `${site.url}#/about` }]);
  const again = await checkList(site, [`${site.url}#/gone`], { render: 'auto' });
  expect(again.resultOf('#/gone')).toBe('broken soft-404');
});

test('a route that is served as the 404 page works if the application shows it', async () => {
  const source = app(
    routed({ '/': '<a href="/about">a</a><a href="/gone">g</a>', '/about': '<h1>About us</h1><a href="/x">x</a>' }),
  );
  const report = await render(await serveSite({ '/': reply(200, source), '*': reply(404, source) }));
  expect(['/about', '/gone', '/x'].map(report.resultOf)).toEqual(['ok ok', 'broken not-found', 'broken not-found']);
  expect(report.link('/about').evidence).toContain('a browser then shows the page');
});

test("a script's redirect is followed to its end, on the site and off it", async () => {
  const other = await otherSite({ '/alive': page('<script>fetch("/ran")</script>') });
  const goesTo = (url) => shell(`location.replace('${url}')`);
  const site = await serveSite({
    '/': linksTo('/a', '/b', '/c', '/d', '/e', '/f', '/loop'),
    '/a': goesTo('/via'),
    '/via': redirect('/new'),
    '/new': page('<a href="/beyond">b</a>'),
    '/b': goesTo('/nowhere'),
    '/c': goesTo(`${other.origin}/alive`),
    '/d': goesTo(`${other.origin}/dead`),
    '/e': shell(`history.replaceState(null, '', '/login'); show('<input type="password">')`),
    '/f': goesTo('/report.zip'),
    '/report.zip': file('application/zip'),
    '/loop': shell('location.reload()'),
  });
  const report = await render(site, { maxRedirects: 4 });
  expect(['/a', '/beyond', '/b', '/c', '/d', '/e', '/f', '/loop'].map(report.resultOf)).toEqual([
    'redirect redirected',
    'broken not-found',
    'broken not-found',
    'redirect redirected',
    'broken not-found',
    'blocked sign-in-page',
    'redirect redirected',
    'broken too-many-redirects',
  ]);
  expect(report.link('/a').redirects.map(({ status }) => status)).toEqual([200, 302]);
  expect(other.hits('/ran')).toEqual([]);
});

test('"not found" is not believed when the page could not load its data', async () => {
  const asks = (url) => shell(`await fetch('${url}').then((r) => r.json()).catch(() => show(${NOT_FOUND}))`);
  const api = await serveSite({ '*': json({}) }, { host: '127.0.9.9' });
  const site = await serveSite({
    '/': linksTo('/a', '/b'),
    '/a': asks(`${api.origin}/a`),
    '/b': asks('/down'),
    '/down': reply(500),
  });
  const report = await render(site);
  expect(['/a', '/b'].map(report.resultOf)).toEqual(['unverified local-failure', 'unverified local-failure']);
  expect(report.link('/a').evidence).toContain('127.0.9.9 is a private address');
});

test("an application gets its cookies, its worker, another site's script and a throttled answer", async () => {
  const cdn = await otherSite({ '/lib.js': script('globalThis.fromCdn = "/from-cdn"') });
  const code = `
    const data = await (await fetch('/data')).json();
    new Worker('/worker.js').onmessage = (event) => show([data, event.data, fromCdn].map((href) => '<a href="' + href + '">x</a>').join(''));`;
  const site = await serveSite({
    '/': reply(200, app(code, `<script src="${cdn.origin}/lib.js"></script>`), { 'set-cookie': ['a=1', 'b=2; HttpOnly'] }),
    '/data': inTurn(reply(429, '', { 'retry-after': '1' }), json('/from-data')),
    '/worker.js': script('fetch("/more").then((r) => r.json()).then(postMessage)'),
    '/more': json('/from-worker'),
  });
  const report = await render(site, { external: false });
  expect(['/from-data', '/from-worker', '/from-cdn'].map(report.resultOf)).toEqual(Array(3).fill('broken not-found'));
  expect(site.hits('/data')[1].headers).toMatchObject({
    cookie: 'a=1; b=2',
    'user-agent': expect.stringContaining('Linkproof/'),
  });
});

test('a page can be built over a WebSocket', async () => {
  const code = `show('<p>Connecting</p>'); new WebSocket('/live').onmessage = ({ data }) => show('<a href="' + data + '">x</a>')`;
  const server = createServer((request, response) =>
    (request.url === '/' ? shell(code) : reply(404, html('No')))(request, response),
  );
  server.on('upgrade', ({ headers }, socket) => {
    const accept = createHash('sha1')
      .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    socket.write(`HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n`);
    socket.write(Buffer.from('\x81\x05/sent', 'latin1'));
  });
  expect((await render(`http://127.0.0.1:${await listen(server)}/`)).resultOf('/sent')).toBe('broken not-found');
});

test('a page whose script is lost to a deploy is rendered again', async () => {
  let away = 0;
  const routes = {
    '/': linksTo('/a'),
    '/a': page('<script src="/menu.js"></script>'),
    '/menu.js': file('text/javascript', `document.body.insertAdjacentHTML('beforeend', '<a href="/gone">x</a>')`),
  };
  // The script fails, and so does the control that follows.
  const site = await serveSite({
    '*': (request, response) => {
      if (request.url === '/menu.js' && site.hits('/menu.js').length === 1) away = 2;
      const isAway = away > 0 && request.url !== '/favicon.ico' && away--;
      ((!isAway && routes[request.url]) || reply(404))(request, response);
    },
  });
  expect((await render(site, { render: true })).resultOf('/gone')).toBe('broken not-found');
});

test('a page that polls is read, and one that floods its server leaves few requests behind', async () => {
  const site = await serveSite({
    '/': linksTo('/polls', '/floods'),
    '/polls': shell(`show('Hello'); setInterval(() => fetch('/poll'), 50); setInterval(() => show(Date.now()), 20)`),
    '/floods': shell(`for (let i = 0; i < 300; i++) fetch('/flood' + i); setTimeout(() => location.replace('/file'), 100)`),
    '/poll': file('text/plain'),
    '/file': file('application/zip'),
    '*': (request, response) => setTimeout(file('text/plain'), 500, request, response),
  });
  const report = await render(site, { timeout: '3s' });
  expect(report.link('/polls').notes).toEqual([]);
  expect(site.requests.filter(({ path }) => /^\/flood\d/.test(path)).length).toBeLessThan(150);
});

test('the time budget ends a page that is still loading', async () => {
  const report = await render(await siteThatKeepsLoading(), { budget: '4s', timeout: '10m' });
  expect([report.resultOf('/app'), report.summary.complete]).toEqual(['skipped out-of-time', false]);
});
