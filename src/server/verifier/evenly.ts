import { setTimeout as sleep } from 'node:timers/promises';
import type { Db } from '../db/tables.ts';
import { SECOND } from '../time.ts';

/** So that a call which runs out of time still ends within its last second. */
const WINDING_UP_MS = 150;

/**
 * A remembered answer comes quicker than a request, which would tell a caller that somebody else links there.
 * So where there is somebody else, a call takes a whole number of seconds, and never waits for less than one.
 */
export async function evenly<Result>(db: Db, waitMs: number, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const isShared = (await db.selectFrom('workspaces').select('id').limit(2).execute()).length > 1;
  const began = performance.now();
  const seconds = Math.ceil(waitMs / SECOND);
  const result = await work(AbortSignal.timeout(seconds * SECOND - WINDING_UP_MS));
  if (isShared) await sleep(SECOND - ((performance.now() - began) % SECOND));
  return result;
}
