// A run's result, its changes to findings and incidents, and the alerts that they cause are one transaction.

import type { Summary } from '../../../model/report.ts';
import { oneLine } from '../../../util/plain-text.ts';
import type { Context } from '../../store/context.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import type { MonitorProblem, MonitorRow } from '../../store/schema/monitors.ts';
import type { RunRow } from '../../store/schema/runs.ts';
import type { Db } from '../../store/schema/tables.ts';
import { iso } from '../../store/time.ts';
import { confirmationDelay } from '../findings/confirmation.ts';
import { recordReport } from '../findings/record.ts';
import { reconcileMonitor } from '../incidents/reconcile.ts';
import { nextProblem } from '../incidents/rules.ts';
import { withMonitor } from '../monitors/lock.ts';
import { settingsInForce } from '../monitors/settings.ts';
import { networkDownProblem, noLinksProblem, withHiddenPages, withoutHealth } from '../pages/blind-spots.ts';
import { sawSite, startFailed } from '../pages/coverage.ts';
import { saveLinks } from '../pages/links.ts';
import type { RunReport } from '../pages/report.ts';
import { isLoss } from '../pages/site-loss.ts';
import { sentenceOf } from './sentence.ts';

const RECENT_RUNS = 20;
/** False, with nothing written, if the run has been cancelled or a later attempt has claimed it. */
export async function writeIfCurrent(db: Db, run: RunRow, fields: Partial<RunRow>): Promise<boolean> {
  const update = db
    .updateTable('runs')
    .set(fields)
    .where((eb) => eb.and({ id: run.id, attempt: run.attempt, state: 'running' }));
  return (await update.executeTakeFirstOrThrow()).numUpdatedRows > 0;
}

async function saveLastRun(
  trx: Db,
  monitor: MonitorRow,
  { id, summary }: { id: string; summary?: Summary },
  trouble: MonitorProblem | null,
  now: number,
): Promise<MonitorRow> {
  await trx.deleteFrom('parts').where('runId', '=', id).execute();
  // An unconfirmed problem is checked again soon, not at the next scheduled run.
  const confirmAt = trouble && !trouble.confirmed ? now + confirmationDelay(monitor) : Number.POSITIVE_INFINITY;
  const nextRunAt = monitor.nextRunAt === null ? null : Math.min(monitor.nextRunAt, confirmAt);
  const { broken = null, health = null } = summary ?? {};
  const latest = { id, state: summary ? 'done' : 'failed', finishedAt: iso(now), broken, health } as const;
  const recentRuns = toJson([latest, ...fromJson(monitor.recentRuns)].slice(0, RECENT_RUNS));
  const fields = { lastRunId: id, recentRuns, trouble: trouble && toJson(trouble), nextRunAt };
  return trx.updateTable('monitors').set(fields).where('id', '=', monitor.id).returningAll().executeTakeFirstOrThrow();
}

export async function commitReport(context: Context, run: RunRow, crawled: RunReport): Promise<void> {
  const sentence = await withMonitor(context, run.monitorId, async (trx, monitor) => {
    const now = context.now();
    if (!(await writeIfCurrent(trx, run, { state: 'done', progress: null, finishedAt: now }))) return undefined;
    const noLinks = sawSite(crawled) && settingsInForce(monitor).depth !== 0 ? noLinksProblem(crawled, 'monitor') : undefined;
    const { added, fixed, leftOut, awaiting, flapping, ended, coverage } = await recordReport(trx, monitor, run, crawled, now);
    await saveLinks(trx, monitor.id, crawled, coverage, now);
    const report = withHiddenPages(noLinks ? withoutHealth(crawled) : crawled, coverage.hiddenPages);
    const { summary, site, notices, notChecked, outline } = report;
    if (outline && sawSite(report))
      await trx
        .updateTable('monitors')
        .set({ outline: toJson({ ...outline, at: now }) })
        .where('id', '=', monitor.id)
        .execute();
    if (summary.pages > 0)
      await trx
        .updateTable('monitors')
        .set({ landings: toJson(site) })
        .where('id', '=', monitor.id)
        .execute();
    const problem = report.problem ?? report.loss ?? noLinks;
    const sentence = oneLine(noLinks?.message ?? sentenceOf(report, { awaiting, flapping, leftOut }));
    const details = toJson({ site, notices, notChecked, problem });
    const results = { summary: toJson(summary), details, sentence, added, fixed, leftOut };
    await trx.updateTable('runs').set(results).where('id', '=', run.id).execute();
    const before = fromJson(monitor.trouble);
    // A start page that fails in another way is no recovery.
    const continues = !problem && startFailed(report) && (before?.confirmed || isLoss(before)) && before?.kind !== 'no-workers';
    const trouble = continues
      ? nextProblem(before, before ?? undefined, now)
      : nextProblem(before, problem ?? networkDownProblem(report), now);
    const changes = { ...ended, sentence, problemEnded: before?.announced && !trouble };
    await reconcileMonitor(context, trx, await saveLastRun(trx, monitor, { id: run.id, summary }, trouble, now), changes);
    return sentence;
  });
  if (sentence) context.log.info({ run: run.id, monitor: run.monitorId, ...crawled.summary }, 'run done');
}

export async function commitFailure(
  context: Context,
  run: RunRow,
  cause: Pick<MonitorProblem, 'kind' | 'message'>,
): Promise<void> {
  const sentence = cause.message;
  await withMonitor(context, run.monitorId, async (trx, monitor) => {
    const now = context.now();
    if (!(await writeIfCurrent(trx, run, { state: 'failed', sentence, progress: null, finishedAt: now }))) return;
    context.log.error({ run: run.id, monitor: monitor.id, cause: sentence }, 'run failed');
    const trouble = nextProblem(fromJson(monitor.trouble), cause, now);
    await reconcileMonitor(context, trx, await saveLastRun(trx, monitor, { id: run.id }, trouble, now), { sentence });
  });
}
