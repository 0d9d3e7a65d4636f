// Keeps each kind of job as busy as it may be in this process.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../context.ts';
import { isOutage } from '../db/outage.ts';
import { rest, SECOND } from '../time.ts';
import type { Claim, JobKind, JobSource, Jobs } from './jobs.ts';

const TICK = SECOND;
/** Bursts of wake-ups, as from an import, become one look. */
const SETTLE_MS = 20;
const PAUSE_AFTER_ERROR = 5 * SECOND;
/** A job that takes longer to end is left behind. Its row brings it back. */
const LONGEST_STOP = 7 * SECOND;

interface Lane {
  name: string;
  kind: JobKind;
  active: Set<Promise<void>>;
}

export function runJobs(context: Context, kinds: Record<string, JobKind>, source: JobSource): Jobs {
  const { log } = context;
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const lanes = Object.entries(kinds).map(([name, kind]): Lane => ({ name, kind, active: new Set() }));
  let woken = new AbortController();
  const wake = (): void => woken.abort();
  let databaseIsAway = false;

  async function work({ name, kind }: Lane, { id, ending, release }: Claim): Promise<void> {
    const end = (): void => ending.abort();
    setMaxListeners(0, ending.signal);
    signal.addEventListener('abort', end);
    try {
      if (!signal.aborted) await kind.work(context, id, ending.signal);
    } catch (error) {
      log[isOutage(error) ? 'warn' : 'error']({ err: error, job: name, id }, 'job failed, and will be tried again');
      await rest(PAUSE_AFTER_ERROR, ending.signal);
    }
    signal.removeEventListener('abort', end);
    await release();
  }

  async function fill(lane: Lane): Promise<void> {
    const { name, kind, active } = lane;
    const hasRoom = (): boolean => active.size < kind.concurrency(context) && !signal.aborted;
    if (!hasRoom()) return;
    for await (const claim of source.claims(name, kind)) {
      const working: Promise<void> = work(lane, claim).finally(() => {
        active.delete(working);
        wake();
      });
      active.add(working);
      if (!hasRoom()) return;
    }
  }

  async function look(): Promise<void> {
    for (const lane of lanes) {
      try {
        await fill(lane);
      } catch (error) {
        if (isOutage(error)) {
          if (!databaseIsAway) log.warn({ err: error }, 'the database does not answer; waiting for it');
          databaseIsAway = true;
          return;
        }
        log.error({ err: error, job: lane.name }, 'could not look for work');
      }
    }
    if (databaseIsAway) log.info('the database answers again');
    databaseIsAway = false;
  }

  async function loop(): Promise<void> {
    while (!signal.aborted) {
      await sleep(SETTLE_MS);
      woken = new AbortController();
      await look();
      if (!signal.aborted) await rest(TICK, woken.signal);
    }
  }

  const looping = loop();
  return {
    wake,
    async stop(): Promise<void> {
      stopping.abort();
      wake();
      const patience = new AbortController();
      const atRest = looping.then(() => Promise.all(lanes.flatMap(({ active }) => [...active])));
      await Promise.race([atRest, rest(LONGEST_STOP, patience.signal)]);
      patience.abort();
      await source.close();
    },
  };
}
