// A run's result, its changes to findings and incidents, and the alerts that they cause are one transaction.
import { oneLine } from '../../report/plain-text.ts';
import type { Report, Summary } from '../../report/types.ts';
import { toMilliseconds } from '../../settings/values.ts';
import type { Context } from '../context.ts';
import { fromJson, toJson } from '../db/json.ts';
import type { Db, MonitorRow, RunRow, Trouble } from '../db/tables.ts';
import { startFailed } from '../findings/coverage.ts';
import { recordReport } from '../findings/record.ts';
import { nextTrouble } from '../incidents/rules.ts';
import { settle } from '../incidents/settle.ts';
import { withMonitor } from '../monitors/queries.ts';
import { iso } from '../time.ts';
import { saveLinks } from './links.ts';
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

async function noteRun(
  trx: Db,
  monitor: MonitorRow,
  { id, summary }: { id: string; summary?: Summary },
  trouble: Trouble | null,
  now: number,
): Promise<MonitorRow> {
  await trx.deleteFrom('parts').where('runId', '=', id).execute();
  // Trouble that may pass gets its second look soon, not at the next scheduled run.
  const secondLook =
    trouble && !trouble.confirmed ? now + Math.round(toMilliseconds(monitor.confirmAfter)) : Number.POSITIVE_INFINITY;
  const nextRunAt = monitor.nextRunAt === null ? null : Math.min(monitor.nextRunAt, secondLook);
  const { broken = null, health = null } = summary ?? {};
  const latest = { id, state: summary ? 'done' : 'failed', finishedAt: iso(now), broken, health } as const;
  const recentRuns = toJson([latest, ...fromJson(monitor.recentRuns)].slice(0, RECENT_RUNS));
  const fields = { lastRunId: id, recentRuns, trouble: trouble && toJson(trouble), nextRunAt };
  return trx.updateTable('monitors').set(fields).where('id', '=', monitor.id).returningAll().executeTakeFirstOrThrow();
}

export async function commitReport(context: Context, run: RunRow, report: Report): Promise<void> {
  const sentence = await withMonitor(context, run.monitorId, async (trx, monitor) => {
    const now = context.now();
    if (!(await writeIfCurrent(trx, run, { state: 'done', progress: null, finishedAt: now }))) return undefined;
    const { added, fixed, awaiting, recovered, coverage } = await recordReport(trx, monitor, run, report, now);
    await saveLinks(trx, monitor.id, report, coverage, now);
    const { summary, site, notices, notChecked, problem } = report;
    const sentence = oneLine(sentenceOf(report, awaiting));
    const results = { summary: toJson(summary), details: toJson({ site, notices, notChecked, problem }), sentence, added, fixed };
    await trx.updateTable('runs').set(results).where('id', '=', run.id).execute();
    const before = fromJson(monitor.trouble);
    // A start page that fails in another way is no recovery.
    const goesOn = !problem && startFailed(report) && before?.confirmed && before.kind !== 'no-workers';
    const trouble = goesOn ? before : nextTrouble(before, problem, now);
    const changes = { recovered, sentence, troubleEnded: before?.announced && !trouble };
    await settle(context, trx, await noteRun(trx, monitor, { id: run.id, summary }, trouble, now), changes);
    return sentence;
  });
  if (sentence) context.log.info({ run: run.id, monitor: run.monitorId, ...report.summary }, 'run done');
}

export async function commitFailure(context: Context, run: RunRow, cause: Pick<Trouble, 'kind' | 'message'>): Promise<void> {
  const sentence = cause.message;
  await withMonitor(context, run.monitorId, async (trx, monitor) => {
    const now = context.now();
    if (!(await writeIfCurrent(trx, run, { state: 'failed', sentence, progress: null, finishedAt: now }))) return;
    context.log.error({ run: run.id, monitor: monitor.id, cause: sentence }, 'run failed');
    const trouble = nextTrouble(fromJson(monitor.trouble), cause, now);
    await settle(context, trx, await noteRun(trx, monitor, { id: run.id }, trouble, now), { sentence });
  });
}
