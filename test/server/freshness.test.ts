import { expect, test } from 'vitest';
import { blankFinding } from '../../src/server/records/findings/compare.ts';
import { applyCheck, canRecheck } from '../../src/server/records/findings/judge.ts';
import { controlsOf } from '../../src/server/records/watch/citations.ts';
import { HOUR, MINUTE } from '../../src/server/store/time.ts';
import { serve } from '../support/server.ts';
import { linksTo, page, serveSite } from '../support/site.ts';
import { inDatabase } from '../support/storage.ts';
import { until } from '../support/until.ts';
import { ageAnswers, serveOther, siteCiting } from '../support/verifier.ts';

async function scheduledRun(server, { id }) {
  const { lastRun } = await server.api.get(`monitors/${id}`);
  await inDatabase(server, (db) => db.updateTable('monitors').set({ nextRunAt: 1 }).where('id', '=', id).execute());
  await until(async () => (await server.api.get(`monitors/${id}`)).lastRun.id !== lastRun.id);
}

test('Run now asks anew, and a scheduled run takes only answers from within its interval, with their own time', async () => {
  const other = await serveOther({ '/paper': page() });
  const site = await siteCiting(other, ['/paper']);
  const server = await serve();
  const { api } = server;
  const hourly = await api.monitor(site.url, { cron: '0 * * * *' });
  await api.run(hourly);
  expect(other.requests).toHaveLength(2);

  await ageAnswers(server, HOUR);
  const daily = await api.monitor(site.url);
  await scheduledRun(server, daily);
  expect(other.requests).toHaveLength(2);

  delete other.routes['/paper'];
  await scheduledRun(server, hourly);
  expect(await api.findings(hourly)).toHaveLength(1);
  await api.run(daily);
  const [{ lastChecked, lastWorked }] = await api.findings(daily);
  expect(Date.parse(lastChecked) - Date.parse(lastWorked)).toBeGreaterThanOrEqual(HOUR);
});

test('a request that was not made is no check, and a red link is not for a recheck', () => {
  const url = 'https://other.example/';
  const seen = (verdict, reason, status) => ({ url, finalUrl: url, verdict, reason, status, notes: [] });
  const check = (before, link, now) => applyCheck(before, link, { now, confirmAfterMs: MINUTE });
  const dead = seen('broken', 'not-found', 404);
  const blank = blankFinding('monitor', dead, null);
  const awaiting = check(blank, dead, 1);
  expect(check(awaiting, seen('blocked', 'rate-limited', null), 2)).toMatchObject({ group: 'awaiting', lastChecked: 1 });
  expect(check(awaiting, seen('blocked', 'rate-limited', 429), 2)).toMatchObject({ lastChecked: 2 });
  expect([awaiting, check(blank, seen('broken', 'unwritten-page', null), 1)].map(canRecheck)).toEqual([true, false]);
});

test('many dead hosts are confirmed, with the hosts that work as controls', async () => {
  const living = [await serveOther({ '/': page() }, '127.0.0.2'), await serveOther({ '/': page() }, '127.0.0.3')];
  const dead = [4, 5, 6, 7, 8, 9].map((last) => `http://127.0.0.${last}:${living[0].port}/`);
  const site = await serveSite({ '/': linksTo(...living.map(({ url }) => url), ...dead) });
  const server = await serve();
  const monitor = await server.api.monitor(site.url, { confirmAfter: '100ms' });
  await until(async () => (await server.api.findings(monitor, 'group=broken')).length === 6);
  const controls = (...links) => inDatabase(server, (db) => controlsOf(db, monitor.id, links));
  expect((await controls({ url: dead[0] })).sort()).toEqual(living.map(({ url }) => url));
  expect(await controls(living[0])).toEqual([]);
});

test('a run that could reach no other site is not OK', async () => {
  const drops = { '*': (request) => request.socket.destroy() };
  const others = [await serveOther(drops, '127.0.0.2'), await serveOther(drops, '127.0.0.3')];
  const site = await serveSite({ '/': linksTo(...others.map(({ url }) => url)) });
  const { api } = await serve();
  const { id } = await api.monitor(site.url);
  expect(await api.get(`monitors/${id}`)).toMatchObject({ status: 'cannot-check', trouble: { kind: 'network-down' } });
});
