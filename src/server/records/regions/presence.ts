// Which regions have workers. Every process keeps a row of its own fresh.

import type { WorkerRow } from '../../store/schema/regions.ts';
import type { Db } from '../../store/schema/tables.ts';
import { SECOND } from '../../store/time.ts';

export const BEAT = 3 * SECOND;
/** Time for a worker to be restarted, or to be started after its server. */
export const PATIENCE = 30 * SECOND;
/** Time for every process to be heard again, after the database or all of them were away. */
export const STEADY = 4 * BEAT;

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
