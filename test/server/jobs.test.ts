import { describe, expect, onTestFinished, test } from 'vitest';
import { openContext } from '../../src/server/server.ts';
import { JOB_KINDS } from '../../src/server/work/job-kinds.ts';
import { startJobs } from '../../src/server/work/start.ts';
import { serve, serveProcess } from '../support/server.ts';
import { linksTo, page, serveSite } from '../support/site.ts';
import { DATABASES, newStorage, SECRET } from '../support/storage.ts';
import { until } from '../support/until.ts';

const QUICK = { attempts: 3, backoffMs: 20, restartAfterMs: 3_600_000 };

/** Runs these kinds of job in this process, with short waits. */
async function runJobs(storage, kinds) {
  const secret = storage.database && SECRET;
  const context = await openContext({ ...storage, secret, region: 'eu', maxRuns: 1, keepDays: 90, logLevel: 'silent' });
  context.jobs = await startJobs(context, kinds, QUICK);
  const waking = setInterval(context.jobs.wake, 30);
  onTestFinished(async () => {
    clearInterval(waking);
    await context.jobs.stop();
    await context.db.destroy();
  });
  return { ...context, failures: () => context.db.selectFrom('failures').selectAll().orderBy('subject').execute() };
}

/** A kind with one place, whose ids stay due until `work` has succeeded for them. */
function kindOf(due, work, scope = 'shared') {
  const idOf = (each) => each.id ?? each;
  return {
    name: 'trial',
    scope,
    concurrency: () => 1,
    due: async (_context, limit) => due.slice(0, limit),
    async work(_context, id) {
      const at = () => due.findIndex((each) => idOf(each) === id);
      if (at() < 0) return;
      await work(id);
      due.splice(at(), 1);
    },
  };
}

describe.each(DATABASES)('on %s', (database) => {
  test('failing jobs are given up after their attempts, do not hold up the others, and are forgotten once they succeed', async () => {
    const [due, tried] = [['bad-1', 'bad-2', 'good'], []];
    let isMended = false;
    const kind = kindOf(due, (id) => {
      tried.push(id);
      if (id !== 'good' && !isMended) throw new Error('Out of order');
    });
    const { db, failures } = await runJobs(await newStorage(database), [kind]);
    await until(async () => (await failures()).filter(({ gaveUp }) => gaveUp).length === 2);
    due.push('good');
    await until(() => due.length === 2);
    expect(tried.toSorted().join()).toBe('bad-1,bad-1,bad-1,bad-2,bad-2,bad-2,good,good');
    expect(await failures()).toMatchObject(Array(2).fill({ attempts: 3, error: 'Out of order' }));

    // One is mended, and the other no longer wants work.
    isMended = true;
    due.pop();
    await db.updateTable('failures').set({ retryAt: 0 }).execute();
    await until(async () => (await failures()).length === 0);
    expect(due).toEqual([]);
  });

  test("regional and shared jobs count against one limit, and another region's are left alone", async () => {
    const due = ['a', { id: 'b', region: 'eu' }, 'c', { id: 'd', region: 'eu' }, 'e', { id: 'f', region: 'us' }];
    let [active, most] = [0, 0];
    async function work() {
      most = Math.max(most, ++active);
      await new Promise((resolve) => setTimeout(resolve, 40));
      active--;
    }
    await runJobs(await newStorage(database), [kindOf(due, work, 'both')]);
    await until(() => due.length === 1);
    expect([most, due[0].id]).toEqual([1, 'f']);
  });
});

test('a run, a part of one and a scan whose jobs keep failing end as failed', async () => {
  const site = await serveSite({ '*': () => {} });
  const server = await serve();
  const add = (regions) => server.api.post('monitors', { url: site.url, regions, settings: { timeout: '5m' } });
  await Promise.all([add([]), add(['eu']), server.api.post('scans', { url: site.url })]);
  await server.stop();
  const work = () => Promise.reject(new Error('Out of order'));
  const kinds = JOB_KINDS.map((kind) => (['run', 'scan'].includes(kind.name) ? { ...kind, work } : kind));
  const { db, failures } = await runJobs(server.storage, kinds);
  const failed = (table) => db.selectFrom(table).selectAll().where('state', '=', 'failed').execute();
  await until(async () => (await failed('runs')).length === 2 && (await failed('scans')).length === 1);
  expect(await failed('runs')).toMatchObject(Array(2).fill({ sentence: 'The run failed. Out of order' }));
  expect(await db.selectFrom('incidents').select('cause').execute()).toEqual(Array(2).fill({ cause: 'cannot-check' }));
  await until(async () => (await failures()).length === 0);
});

test('rechecks that need a missing browser are shown as failing to their workspace, and hold up no other monitor', async () => {
  const site = await serveSite({ '/a': linksTo('/dead'), '/b': linksTo('/dead') });
  const args = ['--allow-network', '127.0.0.0/8', '--max-runs', '1'];
  const { api } = await serveProcess({ args, env: { LINKPROOF_BROWSER: '/no/such/browser' } });
  const [failing, healthy] = [await api.monitor(`${site.url}a`), await api.monitor(`${site.url}b`)];
  const [[stuck], [other]] = [await api.findings(failing), await api.findings(healthy)];
  await api.patch(`monitors/${failing.id}`, { settings: { secondOpinion: true } });
  await api.post(`monitors/${failing.id}/findings/bulk`, { action: 'recheck', ids: [stuck.id] });
  await until(async () => (await api.get('status')).failingJobCount);
  expect((await api.get('status')).failingJobs).toMatchObject([
    { kind: 'recheck', monitor: { id: failing.id }, error: expect.stringContaining('/no/such/browser'), gaveUp: false },
  ]);
  expect(await api.get('/metrics')).toContain('linkproof_failing_jobs{kind="recheck"} 1');
  const neighbour = api.with({ 'x-workspace': (await api.post('workspaces', { name: 'Neighbour' })).id });
  expect(await neighbour.get('status')).toMatchObject({ failingJobs: [] });

  site.routes['/dead'] = page();
  expect(await api.post(`findings/${other.id}/recheck`)).toMatchObject({ state: 'closed' });
});
