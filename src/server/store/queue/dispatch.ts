// Finds the rows that are due, and passes them to the runner.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../context.ts';
import { isOutage } from '../outage.ts';
import type { FailureRow } from '../schema/tables.ts';
import { SECOND, sleepUnlessAborted } from '../time.ts';
import type { RegisteredKind, Runner, Task } from './jobs.ts';

const TICK = SECOND;
/** A burst of wake-ups, as from an import, causes one poll. */
const DEBOUNCE_MS = 20;

type Failing = Pick<FailureRow, 'kind' | 'subject' | 'region' | 'retryAt'>;

/** This region's tasks, most urgent first, without those that wait for their next attempt. */
async function dueTasks(context: Context, kind: RegisteredKind, failures: Failing[], limit: number): Promise<Task[]> {
  const isHere = (region?: string | null): boolean => !region || region === context.config.region;
  const failing = failures.filter((failure) => failure.kind === kind.name && isHere(failure.region));
  const failingIds = new Set(failing.map(({ subject }) => subject));
  const due = (await kind.due(context, limit + failing.length))
    .map((each): Task => (typeof each === 'string' ? { kind, id: each } : { kind, ...each }))
    .filter(({ id, region }) => isHere(region) && !failingIds.has(id));
  // A task that failed is tried again even if its row is no longer due, which clears its record.
  const retries = failing
    .filter(({ retryAt }) => retryAt <= context.now())
    .map(({ subject, region }): Task => ({ kind, id: subject, region: region ?? undefined }));
  return [...retries, ...due];
}

/** Polls once a tick, and as soon as the signal from `nextWake` fires, until `stopping` does. */
export async function dispatch(
  context: Context,
  kinds: RegisteredKind[],
  runner: Runner,
  stopping: AbortSignal,
  nextWake: () => AbortSignal,
): Promise<void> {
  const { db, log } = context;

  async function fillRunner(): Promise<void> {
    const failures = await db
      .selectFrom('failures')
      .select(['kind', 'subject', 'region', 'retryAt'])
      .orderBy('retryAt')
      .execute();
    for (const kind of kinds) {
      if (stopping.aborted) return;
      await runner
        .fill(kind, (limit) => dueTasks(context, kind, failures, limit))
        .catch((error: unknown) => {
          if (isOutage(error)) throw error;
          log.error({ err: error, job: kind.name }, 'could not look for work');
        });
    }
  }

  for (let wasDown = false; !stopping.aborted; ) {
    await sleep(DEBOUNCE_MS);
    const woken = nextWake();
    try {
      await fillRunner();
      if (wasDown) log.info('the database answers again');
      wasDown = false;
    } catch (error) {
      if (!wasDown) log.warn({ err: error }, 'the database does not answer; waiting for it');
      wasDown = true;
      runner.noteOutage?.();
    }
    if (!stopping.aborted) await sleepUnlessAborted(TICK, woken);
  }
}
