// Checks single links again: to confirm a failure, or because somebody asked.

import { monitorsDue } from '../../records/findings/due.ts';
import type { Known } from '../../records/findings/judge.ts';
import { checkedLinks, rechecked } from '../../records/findings/recheck.ts';
import { checkOf, type Ended, loadKnown, noteEnd, saveKnown } from '../../records/findings/record.ts';
import { settle } from '../../records/incidents/reconcile.ts';
import { withMonitor } from '../../records/monitors/lock.ts';
import type { RunReport } from '../../records/pages/report.ts';
import { queueRun } from '../../records/runs/queue.ts';
import type { Context } from '../../store/context.ts';
import type { JobKind } from '../../store/queue/jobs.ts';
import { batches } from '../../store/rows.ts';
import type { FindingRow } from '../../store/schema/findings.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { AskedLinks } from '../../store/schema/regions.ts';
import type { Db } from '../../store/schema/tables.ts';
import { checkMonitorLinks } from './monitor-links.ts';
import { askRegions, regionsOf } from './region-check.ts';

/** More than this are left for the next job. */
const MOST_AT_ONCE = 5000;

/** Stores what checks of single links found, and queues the one message that they call for. `judge` gets a batch of ids. */
export async function commitChecks(
  context: Context,
  trx: Db,
  monitor: MonitorRow,
  ids: string[],
  by: 'recheck' | 'watch',
  judge: (known: Map<string, Known>, ids: string[]) => Promise<Known[]> | Known[],
): Promise<void> {
  const ended: Ended = { recovered: [], leftOut: [] };
  const lastRun = trx
    .selectFrom('runs')
    .select('finishedAt')
    .where('id', '=', monitor.lastRunId ?? '');
  const crawledAt = (await lastRun.executeTakeFirst())?.finishedAt ?? Number.POSITIVE_INFINITY;
  let watched = by === 'watch';
  for (const batch of batches(ids)) {
    const known = await loadKnown(trx, batch);
    const results = await judge(known, batch);
    for (const { finding } of results) {
      const before = known.get(finding.id)?.finding;
      if (before) noteEnd(ended, before, finding);
      // No crawl has seen this failure, so it is the watch's news that has been confirmed.
      watched ||= finding.firstSeen > crawledAt;
    }
    await saveKnown(trx, results);
    // The run that met a failing start page could check nothing else.
    if (monitor.nextRunAt !== null && results.some(({ finding }) => finding.url === monitor.url && finding.closedAt !== null)) {
      await queueRun(trx, monitor.id, 'recovery', context.now());
    }
  }
  await settle(context, trx, monitor, { ...ended, watched });
}

/** From wherever the monitor's runs check, by requests that begin at `since` or later. Undefined once `stop` has fired. */
export function checkAgain(
  context: Context,
  monitor: MonitorRow,
  only: AskedLinks,
  since: number,
  stop: AbortSignal,
): Promise<RunReport | undefined> {
  const checking =
    regionsOf(monitor).length > 0
      ? askRegions(context, monitor, only, stop, since)
      : checkMonitorLinks(context, monitor, only, since, stop);
  return checking.catch((error: unknown) => {
    if (!stop.aborted) throw error;
    return undefined;
  });
}

const dueFindings = (db: Db, now: number) => db.selectFrom('findings').where('recheckAt', '<=', now);

/** One job takes all of a monitor's links that are due, so that they cause one message. */
export const recheckJob: JobKind = {
  concurrency: ({ config }) => config.maxRuns,
  due: ({ db, now }, limit) => monitorsDue(db, 'recheckAt', now(), limit),
  async work(context, id, stop) {
    const { db, now } = context;
    const startedAt = now();
    const monitor = await db.selectFrom('monitors').selectAll().where('id', '=', id).executeTakeFirst();
    const only: Pick<FindingRow, 'id' | 'url' | 'kind'>[] = await dueFindings(db, startedAt)
      .select(['id', 'url', 'kind'])
      .where('monitorId', '=', id)
      .limit(MOST_AT_ONCE)
      .execute();
    if (!monitor || only.length === 0) return;
    const report = await checkAgain(context, monitor, only, startedAt, stop);
    if (!report) return;
    const ids = only.map((finding) => finding.id);
    // A run may have spoken since, or somebody may have asked anew.
    const stillDue = ({ finding }: Known): boolean =>
      finding.recheckAt !== null && finding.recheckAt <= startedAt && finding.lastChecked <= startedAt;
    await withMonitor(context, id, (trx, current) => {
      const check = checkOf(current, report, startedAt);
      const links = checkedLinks(current, report);
      return commitChecks(context, trx, current, ids, 'recheck', (known) =>
        [...known.values()].filter(stillDue).map((before) => rechecked(before, links.get(before.finding.url), check)),
      );
    });
  },
};
