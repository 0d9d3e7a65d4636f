import { codeOf } from '../../engine/net/failures.ts';
import { SECOND, sleepUnlessAborted } from './time.ts';

/** PostgreSQL's classes for a lost connection and a shutdown, its "too many connections", and the socket's own errors. */
const CODES = /^(?:08...|57P0.|53300|ECONN[A-Z]+|EPIPE|ETIMEDOUT|E(?:HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN)$/;
/** The errors that pg and its pool make themselves have no code. */
const MESSAGES = /^Connection terminated|^timeout exceeded when trying to connect|is not queryable$/;
/** SQLite's codes, and PostgreSQL's. */
const DISK_FULL_CODES = /^(?:SQLITE_FULL|SQLITE_IOERR_SHMSIZE|53100)$/;
const MAX_TRIES = 120;

export const isDiskFull = (error: unknown): boolean => DISK_FULL_CODES.test(codeOf(error));

/** Whether the database was unreachable or full, as opposed to rejecting the query. */
export function isOutage(error: unknown): boolean {
  return isDiskFull(error) || (error instanceof Error && (CODES.test(codeOf(error)) || MESSAGES.test(error.message)));
}

/** For an idempotent write whose loss would repeat a crawl or an alert. A full disk is waited for without limit. */
export async function retryDuringOutage<Result>(stop: AbortSignal, write: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await write();
    } catch (error) {
      if (!isOutage(error) || (tries >= MAX_TRIES && !isDiskFull(error)) || !(await sleepUnlessAborted(SECOND, stop)))
        throw error;
    }
  }
}
