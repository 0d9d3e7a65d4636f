import { fromJson, toJson } from '../db/json.ts';
import { saveRows } from '../db/rows.ts';
import type { Db, MonitorRow, RunRow } from '../db/tables.ts';
import { newId } from '../ids.ts';
import type { JobKind } from '../jobs/jobs.ts';
import { withMonitor } from '../monitors/queries.ts';
import { nextRunAfter } from '../monitors/schedule.ts';
import { ACTIVE, type Trigger } from '../nouns.ts';
import { partsOf, queuedPart } from './parts.ts';

type Runnable = Pick<MonitorRow, 'id' | 'regions'>;

export const newRun = ({ id, regions }: Runnable, trigger: Trigger, now: number): RunRow => ({
  id: newId(),
  monitorId: id,
  state: 'queued',
  trigger,
  attempt: 0,
  crashes: 0,
  progress: null,
  summary: null,
  details: null,
  regions: fromJson(regions).length > 0 ? toJson(fromJson(regions).map(queuedPart)) : null,
  sentence: null,
  added: 0,
  fixed: 0,
  leftOut: 0,
  queuedAt: now,
  startedAt: null,
  heartbeatAt: null,
  finishedAt: null,
});

/** For monitors that have no run under way. */
export async function addRuns(trx: Db, monitors: Runnable[], trigger: Trigger, now: number): Promise<RunRow[]> {
  const runs = monitors.map((monitor) => newRun(monitor, trigger, now));
  await saveRows(trx, 'runs', runs);
  await saveRows(trx, 'parts', runs.flatMap(partsOf));
  return runs;
}

/** A monitor's runs never overlap: one that is queued or running is returned instead of a second. Call it under withMonitor. */
export async function queueRun(trx: Db, monitorId: string, trigger: Trigger, now: number): Promise<RunRow> {
  const active = await trx
    .selectFrom('runs')
    .selectAll()
    .where('monitorId', '=', monitorId)
    .where('state', 'in', ACTIVE)
    .executeTakeFirst();
  if (!active) {
    const monitors = await trx.selectFrom('monitors').select(['id', 'regions']).where('id', '=', monitorId).execute();
    return (await addRuns(trx, monitors, trigger, now))[0] as RunRow;
  }
  // Somebody is now waiting for it, which moves it up the queue.
  if (trigger === 'manual' && active.state === 'queued')
    await trx.updateTable('runs').set({ trigger }).where('id', '=', active.id).execute();
  return active;
}

/** The job notices at its next heartbeat, in whichever process it runs. */
export async function cancelRuns(db: Db, monitorId: string, now: number, only?: string): Promise<void> {
  const cancelled = await db
    .updateTable('runs')
    .set({ state: 'cancelled', sentence: 'Cancelled. Nothing was changed.', progress: null, finishedAt: now })
    .where('monitorId', '=', monitorId)
    .where('state', 'in', ACTIVE)
    .$if(only !== undefined, (query) => query.where('id', '=', only as string))
    .returning('id')
    .executeTakeFirst();
  if (cancelled) await db.deleteFrom('parts').where('runId', '=', cancelled.id).execute();
}

/** Starts a running run over, because it has read the monitor as it was before a change. Call it under withMonitor. */
export async function restartRun(trx: Db, monitorId: string, now: number): Promise<void> {
  const running = await trx
    .selectFrom('runs')
    .select('trigger')
    .where((eb) => eb.and({ monitorId, state: 'running' }))
    .executeTakeFirst();
  if (!running) return;
  await cancelRuns(trx, monitorId, now);
  await queueRun(trx, monitorId, running.trigger, now);
}

/** Queues a run for each monitor whose time has come. */
export const scheduleJob: JobKind = {
  concurrency: () => 8,
  async due({ db, now }, limit) {
    const monitors = await db
      .selectFrom('monitors')
      .select('id')
      .where('nextRunAt', '<=', now())
      .orderBy('nextRunAt')
      .limit(limit)
      .execute();
    return monitors.map(({ id }) => id);
  },
  async work(context, id) {
    await withMonitor(context, id, async (trx, monitor) => {
      const now = context.now();
      if (monitor.nextRunAt === null || monitor.nextRunAt > now) return;
      await queueRun(trx, id, 'schedule', now);
      await trx
        .updateTable('monitors')
        .set({ nextRunAt: nextRunAfter(id, monitor, now) })
        .where('id', '=', id)
        .execute();
    });
  },
};
