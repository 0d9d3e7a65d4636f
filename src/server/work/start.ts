import { setMaxListeners } from 'node:events';
import type { Context, Jobs } from '../store/context.ts';
import { dispatch } from '../store/queue/dispatch.ts';
import { RETRIES, retryGivenUp } from '../store/queue/failures.ts';
import type { RegisteredKind } from '../store/queue/jobs.ts';
import { localRunner } from '../store/queue/local.ts';
import { SECOND, sleepUnlessAborted } from '../store/time.ts';
import { startHeartbeat } from './heartbeat.ts';

/** A job that takes longer to stop is abandoned. Its row is still due, so it runs again. */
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
  const runnerContext = { context, retries, stopping: stopping.signal, onTaskEnded: wake };
  const runner = config.database
    ? await (await import('../store/queue/bullmq.ts')).bullmqRunner(runnerContext, kinds, config.database)
    : localRunner(runnerContext, kinds);
  const stopHeartbeat = await startHeartbeat(context);
  const dispatching = dispatch(context, kinds, runner, stopping.signal, nextWake);

  async function stopRunner(): Promise<void> {
    stopping.abort();
    wake();
    const timeout = new AbortController();
    await Promise.race([Promise.all([dispatching, runner.drain()]), sleepUnlessAborted(LONGEST_STOP, timeout.signal)]);
    timeout.abort();
    await runner.close?.();
  }
  return { wake, stop: async () => void (await Promise.all([stopRunner(), stopHeartbeat()])) };
}
