// Runs jobs inside the server.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../context.ts';
import { SECOND } from '../time.ts';
import type { JobKind, Jobs } from './jobs.ts';

const TICK = SECOND;
/** Bursts of wake-ups, as from an import, become one look. */
const SETTLE_MS = 20;
const PAUSE_AFTER_ERROR = 5 * SECOND;
/** A job that takes longer to end is left behind. Its row brings it back at the next start. */
const LONGEST_STOP = 7 * SECOND;

export function localJobs(context: Context, kinds: Record<string, JobKind>): Jobs {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const lanes = Object.entries(kinds).map(([name, kind]) => ({ name, kind, active: new Map<string, Promise<void>>() }));
  let woken = new AbortController();
  const wake = (): void => woken.abort();
  const rest = (ms: number, until: AbortSignal): Promise<void> => sleep(ms, undefined, { signal: until }).catch(() => {});

  async function fill({ name, kind, active }: (typeof lanes)[number]): Promise<void> {
    const room = kind.concurrency(context);
    if (active.size >= room) return;
    for (const due of await kind.due(context, room)) {
      if (typeof due !== 'string' && due.region !== context.config.region) continue;
      const id = typeof due === 'string' ? due : due.id;
      if (active.has(id) || active.size >= room || signal.aborted) continue;
      const failed = (error: unknown): Promise<void> => {
        context.log.error({ err: error, job: name, id }, 'job failed, and will be tried again');
        return rest(PAUSE_AFTER_ERROR, signal);
      };
      const ended = (): void => {
        active.delete(id);
        wake();
      };
      active.set(id, kind.work(context, id, signal).catch(failed).finally(ended));
    }
  }

  async function loop(): Promise<void> {
    while (!signal.aborted) {
      await sleep(SETTLE_MS);
      woken = new AbortController();
      for (const lane of lanes) {
        await fill(lane).catch((error: unknown) => context.log.error({ err: error, job: lane.name }, 'could not look for work'));
      }
      if (!signal.aborted) await rest(TICK, woken.signal);
    }
  }

  const looping = loop();
  return {
    wake,
    async stop(): Promise<void> {
      stopping.abort();
      wake();
      await looping;
      const patience = new AbortController();
      await Promise.race([Promise.all(lanes.flatMap(({ active }) => [...active.values()])), rest(LONGEST_STOP, patience.signal)]);
      patience.abort();
    },
  };
}
