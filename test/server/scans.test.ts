import { describe, expect, test } from 'vitest';
import { presentReport } from '../../src/server/records/scans/present.ts';
import { visitorTask } from '../../src/server/work/jobs/scan-limits.ts';
import { crawl } from '../support/run.ts';
import { serve } from '../support/server.ts';
import { linksTo, page, redirect, reply, serveSite } from '../support/site.ts';
import { DATABASES } from '../support/storage.ts';
import { until } from '../support/until.ts';

const OPEN = ['--anonymous-scans', '--allow-network', '127.0.0.0/8'];
const ended = (api, { id }) => until(() => api.get(`scans/${id}`).then((scan) => scan.finishedAt && scan));
const scanned = async (api, url) => ended(api, await api.post('scans', { url }));
const verdicts = (links) => links.map(({ url, verdict }) => `${verdict} ${new URL(url).pathname}`);

describe.each(DATABASES)('on %s', (database) => {
  test("a scan reads one page, and settles another site's failure itself", async () => {
    const other = await serveSite({ '/down': reply(500) }, { host: '127.0.0.2' });
    const site = await serveSite({ '/': linksTo('/next', `${other.url}gone`, `${other.url}down`), '/next': linksTo('/deeper') });
    const { api } = await serve({ database });
    const scan = await scanned(api, site.url);
    expect(scan).toMatchObject({ state: 'done', error: null, progress: null, anonymous: false });
    expect(verdicts(scan.report.links).sort()).toEqual(['broken /down', 'broken /gone', 'ok /', 'ok /next']);
    expect(scan.report).toMatchObject({ summary: { pages: 1, broken: 2, complete: true }, notChecked: [] });
    expect(site.hits('/deeper')).toEqual([]);
    expect(await api.list('scans')).toMatchObject([{ id: scan.id, summary: { broken: 2 } }]);
  });

  test("a workspace's scans are closed to strangers and other workspaces, and viewers only read them", async () => {
    const site = await serveSite({ '/': page() });
    const { api, stranger } = await serve({ database, args: OPEN });
    const path = `scans/${(await scanned(api, site.url)).id}`;
    const viewer = api.withToken((await api.post('tokens', { name: 'Viewer', role: 'viewer' })).token);
    const neighbour = api.with({ 'x-workspace': (await api.post('workspaces', { name: 'Neighbour' })).id });
    const statuses = async (client) => [
      (await client.request('GET', path)).status,
      (await client.request('DELETE', path)).status,
    ];
    expect(await statuses(stranger)).toEqual([404, 404]);
    expect(await statuses(api.withToken('lp_wrong'))).toEqual([401, 401]);
    expect(await statuses(neighbour)).toEqual([404, 404]);
    expect(await statuses(viewer)).toEqual([200, 403]);
    expect((await viewer.request('POST', 'scans', { url: site.url })).status).toBe(403);
    expect(await statuses(api)).toEqual([200, 204]);
    expect(await api.list('scans')).toEqual([]);
  });
});

test('a stranger cannot scan unless the operator says so, and bad addresses are named', async () => {
  const site = await serveSite({ '/': page() });
  const { api, stranger } = await serve();
  expect((await stranger.request('POST', 'scans', { url: site.url })).status).toBe(401);
  for (const url of ['', 'javascript:alert(1)', 'two words', site.url.replace('//', '//pip:quince@')]) {
    const { status, body } = await api.request('POST', 'scans', { url });
    expect([status, body.errors[0].field], url).toEqual([400, 'url']);
  }
  expect([await api.list('scans'), site.requests]).toEqual([[], []]);
});

test("a visitor's scan does not get --allow-network, and a visitor gets only so many", async () => {
  const site = await serveSite({ '/': page() });
  const { api, stranger } = await serve({ args: OPEN });
  const scan = await scanned(stranger, site.url);
  expect(scan).toMatchObject({ anonymous: true, error: expect.stringContaining('could not be checked') });
  expect(scan.id).toMatch(/^[\w-]{43}$/);
  expect(JSON.stringify(scan)).not.toContain('--allow-network');
  expect(site.requests).toEqual([]);
  expect(await api.list('scans')).toEqual([]);

  for (let more = 0; more < 9; more++) await stranger.post('scans', { url: site.url });
  const refused = await stranger.request('POST', 'scans', { url: site.url });
  expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect((await scanned(api, site.url)).report.summary.ok).toBe(1);
});

describe("a visitor's limits", () => {
  /** Loopback stands in for the public web, so the test lifts the guards that it is not about. */
  async function visit(site, lifted = { standardPorts: false }, allowNetwork = ['127.0.0.1/32']) {
    const { url, settings, policy, audience } = visitorTask(site.url);
    return presentReport(await crawl(url, { ...settings, allowNetwork }, { ...policy, audience, ...lifted }), true);
  }
  const paths = (count) => Array.from({ length: count }, (_, at) => `/${at}`);

  test('allow only standard ports', async () => {
    const site = await serveSite({ '/': page() });
    expect((await visit(site, {})).links).toMatchObject([{ reason: 'unsafe-port' }]);
    expect(site.requests).toEqual([]);
  });

  test('do not tell which private address a name stands for', async () => {
    const site = await serveSite({ '/': page() });
    const report = await visit({ url: `http://localhost:${site.port}/` }, undefined, []);
    expect(report.links).toMatchObject([{ reason: 'private-address' }]);
    expect(JSON.stringify(report)).not.toMatch(/127\.0\.0\.1|::1/);
  });

  test('leave links past the cap not checked, and never broken', async () => {
    const report = await visit(await serveSite({ '/': linksTo(...paths(300)), '*': page() }));
    expect(report.summary).toMatchObject({ found: 301, broken: 0, complete: false });
    expect(report.summary.checked).toBeLessThanOrEqual(201);
    expect(report.notChecked).toMatchObject([{ reason: 'over-limit', remedy: 'A monitor has no such limit.' }]);
  });

  test('give the page, hops and retries one budget', async () => {
    const hops = (request, response) => (request.url.length < 9 ? redirect(`${request.url}x`) : page())(request, response);
    const site = await serveSite({ '/': linksTo(...paths(150)), '*': hops });
    const report = await visit(site);
    expect(site.requests.length).toBe(400);
    expect(report.summary).toMatchObject({ broken: 0, complete: false });
    expect(report.notChecked).toMatchObject([{ reason: 'request-budget' }]);
  });

  test('read only the start of a huge page, and say so', async () => {
    const site = await serveSite({ '/': page(`<a href="/">Home</a>${'<p>apple</p>'.repeat(200_000)}<a href="/late">Late</a>`) });
    expect((await visit(site)).notChecked).toMatchObject([{ reason: 'partly-read' }]);
    expect(site.hits('/late')).toEqual([]);
  });
});
