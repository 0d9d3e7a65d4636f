// Has each of a monitor's regions check a list of links, so that a recheck is decided by majority as a run is.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from '../../../model/report.ts';
import { listReport } from '../../records/pages/report.ts';
import { loadEarlierVerdicts, mergeReports } from '../../records/regions/merge.ts';
import { awaitedRegions, loadWorkers } from '../../records/regions/presence.ts';
import type { Context } from '../../store/context.ts';
import { newId } from '../../store/ids.ts';
import { isOutage } from '../../store/outage.ts';
import type { JobKind } from '../../store/queue/jobs.ts';
import { saveRows } from '../../store/rows.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { LinkList } from '../../store/schema/regions.ts';
import { checkMonitorLinks } from './monitor-links.ts';

const POLL_MS = 250;

export const regionsOf = (monitor: Pick<MonitorRow, 'regions'>): string[] => fromJson(monitor.regions);

async function isAwaited({ db, now }: Context, ids: string[]): Promise<boolean> {
  const open = await db.selectFrom('asks').select('region').where('id', 'in', ids).where('answeredAt', 'is', null).execute();
  const awaited = awaitedRegions(await loadWorkers(db), now());
  return open.some(({ region }) => awaited.includes(region));
}

/** The links as the majority sees them, or none if no region has a worker. Rejects once `signal` has fired. */
export async function checkFromRegions(
  context: Context,
  monitor: MonitorRow,
  only: LinkList,
  signal: AbortSignal,
  since = context.now(),
): Promise<Report> {
  const { db, now, jobs } = context;
  const regions = regionsOf(monitor);
  const links = toJson<LinkList>(only.map(({ url, kind }) => ({ url, kind })));
  const shared = { monitorId: monitor.id, createdAt: now(), since, answeredAt: null, links, report: null };
  const checks = regions.map((region) => ({ ...shared, id: newId(), region }));
  const ids = checks.map(({ id }) => id);
  await saveRows(db, 'asks', checks);
  jobs.wake();
  try {
    while (await isAwaited(context, ids)) await sleep(POLL_MS, undefined, { signal });
    const rows = await db
      .selectFrom('asks')
      .select(['region', 'report', 'answeredAt'])
      .where('id', 'in', ids)
      .orderBy('region')
      .execute();
    const [first, ...others] = rows.flatMap(({ region, report }) => (report ? [{ region, report: fromJson(report) }] : []));
    if (!first && rows.some(({ answeredAt }) => answeredAt !== null))
      throw new Error("No region could check the links. The workers' logs say why.");
    if (!first) return listReport([], now());
    return mergeReports([first, ...others], {
      answers: await loadEarlierVerdicts(db, monitor.id, regions),
      now: now(),
      yields: false,
    });
  } finally {
    await db.deleteFrom('asks').where('id', 'in', ids).execute();
  }
}

export const regionCheckJob: JobKind = {
  concurrency: ({ config }) => config.maxRuns,
  due: ({ db, config }, limit) =>
    db
      .selectFrom('asks')
      .select(['id', 'region'])
      .where('region', '=', config.region)
      .where('answeredAt', 'is', null)
      .orderBy('id')
      .limit(limit)
      .execute(),
  async work(context, id, stop) {
    const { db, now, log } = context;
    const check = await db.selectFrom('asks').selectAll().where('id', '=', id).where('answeredAt', 'is', null).executeTakeFirst();
    if (!check) return;
    const monitor = await db.selectFrom('monitors').selectAll().where('id', '=', check.monitorId).executeTakeFirstOrThrow();
    const report = await checkMonitorLinks(context, monitor, fromJson(check.links), check.since, stop).then(
      toJson,
      (err: unknown) => {
        if (isOutage(err)) throw err;
        if (!stop.aborted) log.error({ err, monitor: monitor.id }, 'could not check links again');
        return null;
      },
    );
    if (stop.aborted) return;
    await db
      .updateTable('asks')
      .set({ report, answeredAt: now() })
      .where('id', '=', id)
      .where('answeredAt', 'is', null)
      .execute();
  },
};
