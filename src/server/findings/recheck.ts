// Checks single links again: to confirm a failure, or because somebody asked.

import type { Context } from '../context.ts';
import { fromJson } from '../db/json.ts';
import { batches } from '../db/rows.ts';
import type { Db, FindingRow, MonitorRow } from '../db/tables.ts';
import { settle } from '../incidents/settle.ts';
import type { JobKind } from '../jobs/jobs.ts';
import { withMonitor } from '../monitors/queries.ts';
import { askRegions, regionsOf } from '../regions/ask.ts';
import type { AskedLinks } from '../regions/rows.ts';
import { queueRun } from '../runs/queue.ts';
import type { RunLink, RunReport } from '../runs/report.ts';
import { isLoss } from '../runs/site-loss.ts';
import { checkAfresh } from '../verifier/run.ts';
import { closeAll, type Known } from './compare.ts';
import { monitorsDue } from './due.ts';
import { withFlapping } from './flapping.ts';
import { type Check, changed, judged, passesBySettings, works } from './judge.ts';
import { checkOf, type Ended, loadKnown, noteEnd, saveKnown } from './record.ts';

/** More than this are left for the next job. */
const MOST_AT_ONCE = 5000;

function recheckedOnce(before: Known, link: RunLink | undefined, check: Check): Known {
  const { finding, refs } = before;
  if (!link || link.verdict === 'skipped') {
    return {
      finding: changed(finding, { recheckAt: finding.group === 'awaiting' ? check.now + check.confirmAfterMs : null }),
      refs: [],
    };
  }
  if (works(link)) return closeAll(before, passesBySettings(finding, link) ? 'excluded' : 'works', check.now, link.checkedAt);
  const { internal, suggestions } = fromJson(finding.observed);
  const next = judged(finding, { ...link, internal, suggestions: link.suggestions ?? suggestions }, check);
  return { finding: next, refs: refs.map((ref) => ({ ...ref, lastChecked: next.lastChecked })) };
}

/** The finding after a check of its link alone, which says nothing of its pages. Pure. */
export const rechecked = (before: Known, link: RunLink | undefined, check: Check): Known =>
  withFlapping(before, recheckedOnce(before, link, check), check);

/** By URL. While a holding page or a remnant stands in for the site, an own link that answers is not known to work. */
export function checkedLinks(monitor: MonitorRow, report: RunReport): Map<string, RunLink> {
  const siteIsLost = isLoss(fromJson(monitor.trouble));
  return new Map(report.links.flatMap((link) => (siteIsLost && link.internal && works(link) ? [] : [[link.url, link]])));
}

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
      : checkAfresh(context, monitor, only, stop, since);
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
