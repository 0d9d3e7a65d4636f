import { describe, expect, test } from 'vitest';
import { DAY } from '../../src/server/store/time.ts';
import { serveHook } from '../support/receivers.ts';
import { serve } from '../support/server.ts';
import { anchors, article, file, html, page, redirect, reply, serveSite, siteOfSections } from '../support/site.ts';
import { DATABASES, inDatabase } from '../support/storage.ts';
import { until } from '../support/until.ts';

const MENU = ['/a', '/b', '/c', '/dead'];
const NOTICE = reply(200, html('Back soon', '<h1>We will be back soon</h1>'));
/** In a language that the table of phrases does not have. */
const UNKNOWN = reply(200, html('Huoltokatko', `<nav>${anchors(...MENU)}</nav><h1>Palaamme pian</h1>`));

function replaceRoutes(site, routes) {
  for (const path of Object.keys(site.routes)) delete site.routes[path];
  Object.assign(site.routes, routes);
}

test('a page that replaces the whole site closes no finding, resolves no incident and is not OK', async () => {
  const site = await serveSite(siteOfSections());
  const { api } = await serve();
  const hook = await serveHook();
  const channels = [(await api.post('channels', { type: 'webhook', url: hook.url })).id];
  const monitor = await api.monitor(site.url, { channels });
  const standIns = {
    'a notice at every path': { '*': NOTICE },
    'a holding page that keeps the menu': { '*': UNKNOWN },
    'a redirect to a notice': { '*': redirect('/later'), '/later': NOTICE },
    'a sign-in wall': { '*': reply(200, html('Members', '<form><input type="password"></form>')) },
    'an empty deploy': { '/': reply(200, html('Index of /', '<h1>Index of /</h1>')) },
    'an empty answer': { '*': reply(200) },
    'plain text': { '*': file('text/plain', 'Later') },
    'a landing page': { '*': reply(200, article('Great offers', anchors('/offer/1', '/offer/2'))) },
    'a start page whose pages are gone': { '/': siteOfSections()['/'] },
  };
  for (const [name, routes] of Object.entries(standIns)) {
    replaceRoutes(site, routes);
    expect(await api.run(monitor), name).toMatchObject({ fixed: 0, leftOut: 0, summary: { health: null, complete: false } });
    expect(await api.get(`monitors/${monitor.id}`), name).toMatchObject({ status: 'cannot-check', incident: { state: 'open' } });
    expect(await api.findings(monitor, 'search=dead'), name).toMatchObject([{ group: 'broken', pageCount: 1, lastWorked: null }]);
  }
  replaceRoutes(site, siteOfSections());
  await api.run(monitor);
  expect(await api.get(`monitors/${monitor.id}`)).toMatchObject({ status: 'broken', trouble: null, counts: { broken: 1 } });
  await api.delivered();
  expect(hook.events()).toEqual(['incident.opened', 'monitor.trouble', 'link.broke', 'link.recovered']);
});

test('a site that is all in its menu, or is one page, is told from a holding page too', async () => {
  const named = (title) => reply(200, article(title, anchors(...MENU)));
  const site = await serveSite(Object.fromEntries(['/', '/a', '/b', '/c'].map((path) => [path, named(`Page ${path}`)])));
  const { api } = await serve();
  const monitors = [await api.monitor(site.url), await api.monitor(site.url, { settings: { level: 'page' } })];
  replaceRoutes(site, { '*': UNKNOWN });
  for (const monitor of monitors) {
    await api.run(monitor);
    expect(await api.get(`monitors/${monitor.id}`)).toMatchObject({ status: 'cannot-check', counts: { broken: 1 } });
  }
});

test('one page that shows a notice or a sign-in form keeps its findings, and so does a link that shows one', async () => {
  const site = await serveSite(siteOfSections());
  const { api } = await serve();
  const monitor = await api.monitor(site.url);
  const signIn = reply(200, html('Members', '<form><input type="password"></form>'));
  for (const routes of [{ '/c/2': NOTICE }, { '/c': NOTICE }, { '/c/2': signIn }, { '/dead': NOTICE }]) {
    replaceRoutes(site, { ...siteOfSections(), ...routes });
    const { summary, notices } = await api.run(monitor);
    expect([summary.complete, notices]).toEqual([false, [expect.stringContaining(Object.keys(routes)[0])]]);
    expect(await api.get(`monitors/${monitor.id}`), Object.keys(routes)[0]).toMatchObject({ status: 'broken', trouble: null });
  }
});

test('a recheck that meets a holding page before any run has is no repair', async () => {
  const site = await serveSite(siteOfSections());
  const { api } = await serve();
  const [{ id, lastChecked }] = await api.findings(await api.monitor(site.url));
  for (const holding of [NOTICE, UNKNOWN, reply(200, article('Great offers')), file('text/plain', 'Later')]) {
    replaceRoutes(site, { '*': holding });
    expect(await api.post(`findings/${id}/recheck`)).toMatchObject({ state: 'open', lastChecked, lastWorked: null });
  }
  // On a site of its own, since the runs that those rechecks queue may have seen the holding page.
  const other = await serveSite(siteOfSections());
  const [finding] = await api.findings(await api.monitor(other.url));
  other.routes['/dead'] = reply(200, html('Short', 'but real'));
  expect(await api.post(`findings/${finding.id}/recheck`)).toMatchObject({ closedAs: 'works' });
});

test('a site that lists other pages each time has lost nothing', async () => {
  const issue = (day) => {
    const paths = [1, 2, 3, 4].map((story) => `/${day}/${story}`);
    const stories = paths.map((path) => [path, reply(200, article(`Story ${path}`))]);
    return { '/': page(anchors(...paths)), ...Object.fromEntries(stories) };
  };
  const site = await serveSite(issue('monday'));
  const { api } = await serve();
  const monitor = await api.monitor(site.url);
  replaceRoutes(site, issue('tuesday'));
  expect(await api.run(monitor)).toMatchObject({ problem: null, summary: { health: 100 } });
});

describe.each(DATABASES)('on %s', (database) => {
  test('a site that really shrank is accepted on request or after a week, and the run says so', async () => {
    const site = await serveSite(siteOfSections());
    const server = await serve({ database });
    const { api } = server;
    const [asked, waited] = [await api.monitor(site.url), await api.monitor(site.url)];
    expect((await api.request('POST', `monitors/${asked.id}/accept`)).status).toBe(409);
    replaceRoutes(site, { '/': reply(200, article('Home', anchors('/a'))), '/a': page() });
    for (const monitor of [asked, waited, waited]) expect((await api.run(monitor)).problem.kind).toBe('pages-lost');

    const { activeRun, lastRun } = await api.post(`monitors/${asked.id}/accept`);
    const accepted = await api.ended((activeRun ?? lastRun).id);
    expect(accepted).toMatchObject({
      fixed: 1,
      sentence: expect.stringMatching(/accepted as it is now, with 2 pages, on request/),
    });

    const { trouble } = await api.get(`monitors/${waited.id}`);
    const aged = JSON.stringify({ ...trouble, since: Date.now() - 7 * DAY });
    await inDatabase(server, (db) => db.updateTable('monitors').set({ trouble: aged }).where('id', '=', waited.id).execute());
    expect((await api.run(waited)).sentence).toContain('after seven days');
    for (const monitor of [asked, waited]) {
      await api.run(monitor);
      expect(await api.get(`monitors/${monitor.id}`)).toMatchObject({ status: 'ok', incident: null });
      expect(await api.findings(monitor, 'state=closed')).toMatchObject([{ closedAs: 'removed' }]);
    }
  });
});

test('a site or a scan in which no link could be seen has no health and is not OK', async () => {
  const site = await serveSite({
    '/': reply(200, html('App', '<div id="root"></div><script src="/app.js"></script>')),
    '/app.js': file('text/javascript'),
    '/paper.pdf': file('application/pdf'),
  });
  const { api, stranger } = await serve();
  for (const url of [site.url, `${site.origin}/paper.pdf`]) {
    const monitor = await api.monitor(url, { settings: { level: 'page' } });
    expect(await api.get(`monitors/${monitor.id}`), url).toMatchObject({ status: 'cannot-check', health: null });
    const { id } = await api.post('scans', { url });
    const scan = await until(() => api.get(`scans/${id}`).then((each) => each.finishedAt && each));
    expect(scan, url).toMatchObject({ summary: { health: null }, error: expect.stringMatching(/link/) });
    for (const subject of [`monitors/${monitor.id}`, `scans/${id}`]) {
      const { link, badge } = await api.post(`${subject}/shares`);
      expect(await stranger.get(`reports/${link.split('/').at(-1)}`)).toMatchObject({ status: 'cannot-check', health: null });
      expect(await stranger.get(new URL(badge).pathname)).toContain('unknown');
    }
  }
});
