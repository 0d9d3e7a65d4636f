// Which regions have workers, from the heartbeat that each process stores.

import type { WorkerRow } from '../../store/schema/regions.ts';
import type { Db } from '../../store/schema/tables.ts';
import { SECOND } from '../../store/time.ts';

export const HEARTBEAT_INTERVAL = 3 * SECOND;
/** Time for a worker to be restarted, or to be started after its server. */
export const WORKER_TIMEOUT = 30 * SECOND;
/** Time for every process to store a heartbeat again, after the database or all of them were down. */
export const RECONNECT_TIME = 4 * HEARTBEAT_INTERVAL;

export const loadWorkers = (db: Db): Promise<WorkerRow[]> => db.selectFrom('workers').selectAll().execute();

const isRecent = ({ seenAt }: WorkerRow, now: number): boolean => now - seenAt < WORKER_TIMEOUT;

export const activeWorkers = (workers: WorkerRow[], now: number): WorkerRow[] =>
  workers.filter((worker) => worker.capacity > 0 && !worker.stopped && isRecent(worker, now));

/**
 * The regions whose result may still come. Until some process has been connected for a while, a missing heartbeat may be an
 * outage. Pure.
 */
export function awaitedRegions(workers: WorkerRow[], now: number): string[] {
  const isConnected = workers.some(({ since, seenAt }) => seenAt - since >= RECONNECT_TIME && now - seenAt < RECONNECT_TIME);
  const awaited = workers.filter((worker) => worker.capacity > 0 && (!isConnected || isRecent(worker, now)));
  return [...new Set(awaited.map(({ region }) => region))];
}
