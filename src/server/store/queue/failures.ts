// The record of jobs that fail: what the dashboard shows, and what keeps a failing job from taking the place of others.

import { idOf } from '../ids.ts';
import type { Db, FailureRow } from '../schema/tables.ts';
import { MINUTE, SECOND } from '../time.ts';
import type { Task } from './jobs.ts';

export interface Retries {
  attempts: number;
  /** The wait after the first failure. It doubles with each further one. */
  backoffMs: number;
  /** The wait after the last attempt, before the job starts over. */
  setAsideMs: number;
}

export const RETRIES: Retries = { attempts: 5, backoffMs: 5 * SECOND, setAsideMs: 15 * MINUTE };

export const failureId = ({ kind, id, region = '' }: Task): string => idOf(kind.name, id, region);

/** The same waits as BullMQ's exponential backoff. */
export function afterFailure(
  attempt: number,
  retries: Retries,
  now: number,
): Pick<FailureRow, 'attempts' | 'gaveUp' | 'retryAt'> {
  if (attempt >= retries.attempts) return { attempts: attempt, gaveUp: 1, retryAt: now + retries.setAsideMs };
  return { attempts: attempt, gaveUp: 0, retryAt: now + retries.backoffMs * 2 ** (attempt - 1) };
}

/** Starts the jobs that were given up over, because their cause may be gone. */
export async function retryGivenUp(
  db: Db,
  now: number,
  only: Partial<Pick<FailureRow, 'workspaceId' | 'monitorId'>> = {},
): Promise<void> {
  await db
    .updateTable('failures')
    .set({ retryAt: now })
    .where((eb) => eb.and({ ...only, gaveUp: 1 }))
    .execute();
}
