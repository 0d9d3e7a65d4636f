import { rest, SECOND } from '../time.ts';

/** PostgreSQL's classes for a lost connection and a shutdown, its "too many connections", and the socket's own errors. */
const CODES = /^(?:08...|57P0.|53300|ECONN[A-Z]+|EPIPE|ETIMEDOUT|E(?:HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN)$/;
/** The errors that pg and its pool make themselves have no code. */
const MESSAGES = /^Connection terminated|^timeout exceeded when trying to connect|is not queryable$/;
const MOST_TRIES = 120;

/** Whether the database was away, as opposed to refusing what it was asked. */
export function isOutage(error: unknown): boolean {
  return error instanceof Error && (CODES.test((error as NodeJS.ErrnoException).code ?? '') || MESSAGES.test(error.message));
}

/** For a write that is safe to repeat, and whose loss would cost a whole crawl. */
export async function despiteOutage<Result>(stop: AbortSignal, write: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await write();
    } catch (error) {
      if (!isOutage(error) || tries >= MOST_TRIES || !(await rest(SECOND, stop))) throw error;
    }
  }
}
