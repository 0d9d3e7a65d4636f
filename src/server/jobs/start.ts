import type { Context } from '../context.ts';
import { announcePresence } from '../regions/presence.ts';
import type { JobKind, Jobs } from './jobs.ts';
import { localSource } from './local.ts';
import { runJobs } from './loop.ts';

/** Starts this process's share of the work. BullMQ is loaded only for PostgreSQL. */
export async function startJobs(context: Context, kinds: Record<string, JobKind>): Promise<Jobs> {
  const { database } = context.config;
  const source = database ? await (await import('./bullmq.ts')).bullmqSource(context, database) : localSource(context);
  const leave = await announcePresence(context);
  const { wake, stop } = runJobs(context, kinds, source);
  return { wake, stop: async () => void (await Promise.all([stop(), leave()])) };
}
