import { HEARTBEAT_INTERVAL, RECONNECT_TIME } from '../records/regions/presence.ts';
import type { Context } from '../store/context.ts';
import { newId } from '../store/ids.ts';
import { batches, saveRows } from '../store/rows.ts';
import { fromJson } from '../store/schema/json.ts';
import type { WorkerRow } from '../store/schema/regions.ts';
import { sleepUnlessAborted } from '../store/time.ts';

/** Runs the monitors that failed because this region had no worker, without waiting for their schedule. */
async function rescheduleWaitingMonitors({ db, now, config }: Context): Promise<void> {
  const failing = await db
    .selectFrom('monitors')
    .select(['id', 'trouble', 'regions'])
    .where('status', '=', 'cannot-check')
    .execute();
  const runsHere = (regions: string[]): boolean => regions.length === 0 || regions.includes(config.region);
  const waiting = failing.filter(
    ({ trouble, regions }) => fromJson(trouble)?.kind === 'no-workers' && runsHere(fromJson(regions)),
  );
  for (const ids of batches(waiting.map(({ id }) => id)))
    await db
      .updateTable('monitors')
      .set({ nextRunAt: now() })
      .where('id', 'in', ids)
      .where('nextRunAt', 'is not', null)
      .execute();
}

/** Resolves after the first heartbeat, to a function that marks this process as stopped. */
export async function startHeartbeat(context: Context): Promise<() => Promise<void>> {
  const { db, now, config, log } = context;
  const stopping = new AbortController();
  let row: WorkerRow = { id: newId(), region: config.region, capacity: config.maxRuns, since: 0, seenAt: 0, stopped: 0 };

  async function sendHeartbeat(): Promise<void> {
    const wasDisconnected = now() - row.seenAt >= RECONNECT_TIME;
    const next = { ...row, since: wasDisconnected ? now() : row.since, seenAt: now() };
    await saveRows(db, 'workers', [next]);
    if (wasDisconnected && row.capacity > 0) await rescheduleWaitingMonitors(context);
    row = next;
  }
  const logFailure = (err: unknown): void => log.debug({ err }, 'could not store the heartbeat');
  async function repeatHeartbeat(): Promise<void> {
    while (await sleepUnlessAborted(HEARTBEAT_INTERVAL, stopping.signal)) await sendHeartbeat().catch(logFailure);
    await saveRows(db, 'workers', [{ ...row, seenAt: now(), stopped: 1 }]).catch(logFailure);
  }

  await sendHeartbeat();
  const repeating = repeatHeartbeat();
  return () => {
    stopping.abort();
    return repeating;
  };
}
