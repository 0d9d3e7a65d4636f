import { setMaxListeners } from 'node:events';
import type { Context, Jobs } from '../store/context.ts';
import { dispatch } from '../store/queue/dispatch.ts';
import { RETRIES, retryGivenUp } from '../store/queue/failures.ts';
import type { RegisteredKind } from '../store/queue/jobs.ts';
import { localRunner } from '../store/queue/local.ts';
import { rest, SECOND } from '../store/time.ts';
import { announcePresence } from './heartbeat.ts';

/** A job that takes longer to end is left behind. Its row brings it back. */
const LONGEST_STOP = 7 * SECOND;

/** Starts this process's share of the work. BullMQ is loaded only for PostgreSQL. */
export async function startJobs(context: Context, kinds: RegisteredKind[], retries = RETRIES): Promise<Jobs> {
  const { db, now, config } = context;
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let woken = new AbortController();
  const wake = (): void => woken.abort();
  function nextWake(): AbortSignal {
    woken = new AbortController();
    return woken.signal;
  }

  await retryGivenUp(db, now());
  const execution = { context, retries, stopping: stopping.signal, onRoom: wake };
  const runner = config.database
    ? await (await import('../store/queue/bullmq.ts')).bullmqRunner(execution, kinds, config.database)
    : localRunner(execution, kinds);
  const leave = await announcePresence(context);
  const dispatching = dispatch(context, kinds, runner, stopping.signal, nextWake);

  async function stopRunner(): Promise<void> {
    stopping.abort();
    wake();
    const timeout = new AbortController();
    await Promise.race([Promise.all([dispatching, runner.drain()]), rest(LONGEST_STOP, timeout.signal)]);
    timeout.abort();
    await runner.close?.();
  }
  return { wake, stop: async () => void (await Promise.all([stopRunner(), leave()])) };
}
