// The record of failing jobs. The dashboard shows it, and it keeps a failing job from starving others.

import { idOf } from '../ids.ts';
import type { Db, FailureRow } from '../schema/tables.ts';
import { MINUTE, SECOND } from '../time.ts';
import type { Task } from './jobs.ts';

export interface Retries {
  attempts: number;
  /** The wait after the first failure. It doubles with each further one. */
  backoffMs: number;
  /** The wait after the last attempt, before the job starts over. */
  restartAfterMs: number;
}

export const RETRIES: Retries = { attempts: 5, backoffMs: 5 * SECOND, restartAfterMs: 15 * MINUTE };

export const failureId = ({ kind, id, region = '' }: Task): string => idOf(kind.name, id, region);

/** The same waits as BullMQ's exponential backoff. */
export function afterFailure(
  attempt: number,
  retries: Retries,
  now: number,
): Pick<FailureRow, 'attempts' | 'gaveUp' | 'retryAt'> {
  if (attempt >= retries.attempts) return { attempts: attempt, gaveUp: 1, retryAt: now + retries.restartAfterMs };
  return { attempts: attempt, gaveUp: 0, retryAt: now + retries.backoffMs * 2 ** (attempt - 1) };
}

/** Retries the jobs that used up their attempts, because the cause may be gone. */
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
