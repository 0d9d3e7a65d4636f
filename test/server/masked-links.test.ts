// Links whose URL holds a token: as schema 3 stored them unmasked, and as they are confirmed without a recheck.
import { describe, expect, test } from 'vitest';
import { idOf } from '../../src/server/store/ids.ts';
import { migrateWithin } from '../../src/server/store/migrations/migrate.ts';
import { openDatabase } from '../../src/server/store/open.ts';
import { serveHook } from '../support/receivers.ts';
import { serve } from '../support/server.ts';
import { linksTo, serveSite } from '../support/site.ts';
import { DATABASES, newStorage } from '../support/storage.ts';
import { until } from '../support/until.ts';

const SECRET_PART = '9f86d081884c7d659a2feaa0c55a';
const withToken = (path, end = 'c1d4', start = '') => `${path}?k=${start}${SECRET_PART}${end}`;
const json = JSON.stringify;

/** A monitor, and an anonymous scan, that found `findings` on `page`. */
async function storeAsSchema3(storage, site, page, findings) {
  const db = await openDatabase(storage);
  await db.transaction().execute((trx) => migrateWithin(trx, 3));
  const insert = (table, row) => db.insertInto(table).values(row).execute();
  const at = Date.now() - 60_000;
  const place = { line: 1, column: 1, kind: 'link', text: `to ${page}` };
  const links = findings.map(({ url }) => ({
    ...{ url, finalUrl: url, internal: true, verdict: 'broken', reason: 'not-found', status: 404, method: 'GET' },
    ...{ evidence: `Linked as ${url}, it answered 404.`, redirects: [], notes: [], count: 1, pageCount: 1 },
    foundOn: [{ page, ...place }],
  }));
  const totals = { pages: 2, found: 6, checked: 6, ok: 2, redirect: 0, broken: 4, blocked: 0, unverified: 0, skipped: 0 };
  const summary = { ...totals, health: 33.3, complete: true, seconds: 1, requests: 6 };
  const notChecked = [{ reason: 'unread-pages', count: 1, remedy: 'None.', examples: [page] }];
  const details = { site: [site.url], notices: [], notChecked };

  await insert('meta', { id: 'first-workspace', value: 'w' });
  await insert('workspaces', { id: 'w', name: 'Main', defaults: '{}', createdAt: at });
  await insert('monitors', {
    ...{ id: 'm', workspaceId: 'w', name: 'Orchard', url: site.url, every: '1d', confirmAfter: '10m', channels: '[]' },
    ...{ settings: json({ rate: 1000 }), lastRunId: '0', attention: 1, summarized: 1, recentRuns: '[]', createdAt: at },
    counts: json({ broken: 2, awaiting: 0, blocked: 0, unverified: 0, noted: 0 }),
  });
  await insert('runs', {
    ...{ id: '0', monitorId: 'm', state: 'done', trigger: 'manual', attempt: 1, crashes: 0, added: 4, fixed: 0 },
    ...{ summary: json(summary), details: json(details), queuedAt: at, startedAt: at, finishedAt: at },
  });
  await insert('incidents', {
    ...{ id: 'i', workspaceId: 'w', monitorId: 'm', state: 'open', cause: 'broken-links', title: 'Broken', episode: 1 },
    ...{ escalates: 0, step: 0, told: '[]', openedAt: at },
  });
  for (const url of [site.url, page])
    await insert('links', { id: idOf('m', url), monitorId: 'm', url, internal: 1, lastSeen: at, lastWorked: at, lastRead: at });
  for (const [index, { url, state, ...triage }] of findings.entries()) {
    const findingId = idOf('m', url);
    const shared = { monitorId: 'm', state, group: 'broken', kind: 'link', count: 1, firstSeen: at, lastChecked: at };
    const { foundOn: _, ...observed } = links[index];
    await insert('findings', {
      ...{ id: findingId, url, search: `${url}\n`, pageCount: 1, announced: state === 'open' ? 1 : 0 },
      ...{ observed: json(observed), ...shared, ...triage },
    });
    await insert('refs', {
      id: idOf(findingId, page),
      findingId,
      pageId: idOf('m', page),
      page,
      places: json([place]),
      ...shared,
    });
    await insert('changes', { id: idOf('0', findingId), runId: '0', findingId, change: 'added' });
  }
  const report = { version: 1, start: [page], startedAt: new Date(at).toISOString(), summary, links, ...details };
  await insert('scans', {
    id: 's',
    url: page,
    state: 'done',
    attempt: 1,
    createdAt: at,
    progress: json(summary),
    report: json(report),
  });
  await db.destroy();
}

describe.each(DATABASES)('with %s', (database) => {
  test('an upgrade masks stored tokens, and the next run recognises their findings', async () => {
    const page = withToken('/page');
    // The first two are one link once they are masked.
    const paths = [withToken('/dead'), withToken('/dead', 'c1d4', 'ab'), withToken('/snoozed'), withToken('/ignored')];
    const site = await serveSite({ '/': linksTo(page), [page]: linksTo(...paths) });
    const [dead, twin, snoozed, ignored] = paths.map((path) => site.origin + path);
    const storage = await newStorage(database);
    await storeAsSchema3(storage, site, site.origin + page, [
      { url: dead, state: 'open' },
      { url: twin, state: 'open' },
      { url: snoozed, state: 'snoozed', snoozedUntil: Date.now() + 86_400_000, recheckAt: 1 },
      { url: ignored, state: 'ignored', ignoredReason: 'Known' },
    ]);

    const { api, stranger } = await serve({ storage, args: ['--allow-network', '127.0.0.0/8', '--anonymous-scans'] });
    const monitor = { id: 'm' };
    const report = new URL((await api.post('monitors/m/shares')).link).pathname.slice(1);
    expect(await stranger.get(report)).toMatchObject({ status: 'broken', broken: 1, setAside: 2 });
    const shown = [await stranger.get(`${report}/links`), await stranger.get('scans/s')];
    for (const path of ['runs/0', 'monitors/m/pages', 'monitors/m/findings?run=0']) shown.push(await api.get(path));
    for (const answer of shown) {
      expect(json(answer)).toContain('?k=***c1d4');
      expect(json(answer)).not.toContain(SECRET_PART);
    }
    expect(await api.findings(monitor, `search=${SECRET_PART}`)).toEqual([]);

    const standing = async () =>
      (await api.findings(monitor, 'state=open,snoozed,ignored,closed&sort=url')).map(
        ({ id, url, state, firstSeen, pageCount, foundOn }) => [url, state, pageCount, id, firstSeen, foundOn[0].firstSeen],
      );
    const before = await standing();
    expect(before.map((finding) => finding.slice(0, 3))).toEqual([
      [`${site.origin}/dead?k=***c1d4`, 'open', 1],
      [`${site.origin}/ignored?k=***c1d4`, 'ignored', 1],
      [`${site.origin}/snoozed?k=***c1d4`, 'snoozed', 1],
    ]);
    expect(await api.run(monitor)).toMatchObject({ state: 'done', added: 0, fixed: 0, leftOut: 0 });
    expect(await standing()).toEqual(before);
    expect(await api.list('incidents/i/timeline')).toEqual([]);
    expect(site.requests.filter(({ path }) => path.includes('***'))).toEqual([]);
  });
});

test('a failure that cannot be rechecked is confirmed and alerted by the next run', async () => {
  const other = await serveSite({}, { host: '127.0.0.2' });
  const site = await serveSite({ '/': linksTo('/dead', other.origin + withToken('/gone')) });
  const [{ api }, hook] = await Promise.all([serve(), serveHook()]);
  const channel = await api.post('channels', { type: 'webhook', url: hook.url });
  const monitor = await api.monitor(site.url, { channels: [channel.id] });
  const url = `${other.origin}/gone?k=***c1d4`;
  expect(await api.findings(monitor, 'group=awaiting')).toMatchObject([{ url, canRecheck: false, recheckAt: null }]);

  await api.run(monitor);
  await until(() => hook.posts.length === 2);
  expect(hook.posts.map(({ body }) => [body.event, body.broken.map((link) => link.url)])).toEqual([
    ['incident.opened', [`${site.origin}/dead`]],
    ['link.broke', [url]],
  ]);
});
