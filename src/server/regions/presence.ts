// Which regions have workers. Every process keeps a row of its own fresh.
import { type SqlBool, sql } from 'kysely';
import type { Context } from '../context.ts';
import { saveRows } from '../db/rows.ts';
import type { Db } from '../db/tables.ts';
import { newId } from '../ids.ts';
import { rest, SECOND } from '../time.ts';
import type { WorkerRow } from './rows.ts';

const BEAT = 3 * SECOND;
/** Time for a worker to be restarted, or to be started after its server. */
export const PATIENCE = 30 * SECOND;
/** Time for every process to be heard again, after the database or all of them were away. */
const STEADY = 4 * BEAT;

export const loadWorkers = (db: Db): Promise<WorkerRow[]> => db.selectFrom('workers').selectAll().execute();

const isRecent = ({ seenAt }: WorkerRow, now: number): boolean => now - seenAt < PATIENCE;

export const atWork = (workers: WorkerRow[], now: number): WorkerRow[] =>
  workers.filter((worker) => worker.capacity > 0 && !worker.stopped && isRecent(worker, now));

/** The regions whose answer may still come. Silence proves nothing while no process at all has been heard steadily. Pure. */
export function awaitedRegions(workers: WorkerRow[], now: number): string[] {
  const steady = workers.some(({ since, seenAt }) => seenAt - since >= STEADY && now - seenAt < STEADY);
  const awaited = workers.filter((worker) => worker.capacity > 0 && (!steady || isRecent(worker, now)));
  return [...new Set(awaited.map(({ region }) => region))];
}

/** The monitors that could not run for want of a worker here need not wait for their next turn. */
async function callBack({ db, now, config }: Context): Promise<void> {
  await db
    .updateTable('monitors')
    .set({ nextRunAt: now() })
    .where('nextRunAt', 'is not', null)
    .where(sql<SqlBool>`trouble like '%"kind":"no-workers"%' and (regions = '[]' or regions like ${`%"${config.region}"%`})`)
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
