import { BEAT, STEADY } from '../records/regions/presence.ts';
import type { Context } from '../store/context.ts';
import { newId } from '../store/ids.ts';
import { batches, saveRows } from '../store/rows.ts';
import { fromJson } from '../store/schema/json.ts';
import type { WorkerRow } from '../store/schema/regions.ts';
import { rest } from '../store/time.ts';

/** The monitors that could not run for want of a worker here need not wait for their next turn. */
async function callBack({ db, now, config }: Context): Promise<void> {
  const troubled = await db
    .selectFrom('monitors')
    .select(['id', 'trouble', 'regions'])
    .where('status', '=', 'cannot-check')
    .execute();
  const runsHere = (regions: string[]): boolean => regions.length === 0 || regions.includes(config.region);
  const waiting = troubled.filter(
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

/** Resolves, once this process is listed, to what takes it off the list. */
export async function announcePresence(context: Context): Promise<() => Promise<void>> {
  const { db, now, config, log } = context;
  const leaving = new AbortController();
  let row: WorkerRow = { id: newId(), region: config.region, capacity: config.maxRuns, since: 0, seenAt: 0, stopped: 0 };

  async function beat(): Promise<void> {
    const wasAway = now() - row.seenAt >= STEADY;
    const next = { ...row, since: wasAway ? now() : row.since, seenAt: now() };
    await saveRows(db, 'workers', [next]);
    if (wasAway && row.capacity > 0) await callBack(context);
    row = next;
  }
  const missed = (err: unknown): void => log.debug({ err }, 'could not store the heartbeat');
  async function keepBeating(): Promise<void> {
    while (await rest(BEAT, leaving.signal)) await beat().catch(missed);
    await saveRows(db, 'workers', [{ ...row, seenAt: now(), stopped: 1 }]).catch(missed);
  }

  await beat();
  const beating = keepBeating();
  return () => {
    leaving.abort();
    return beating;
  };
}
