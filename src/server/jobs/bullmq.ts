// For PostgreSQL, where processes share the work through BullMQ. A kind of job has a queue for each region, and one for all.
//
// Jobs are fetched by hand, so that a process's regional and shared work count against one limit, and no queue needs a
// connection of its own. A job is added only by a process with room for it, so the rows decide the order and no queue grows.
import { randomUUID } from 'node:crypto';
import { createPostgresBackend, DEFAULT_SCHEMA, type Job, Queue, runMigrations, Worker } from 'bullmq';
import type { Pool } from 'pg';
import type { Context } from '../context.ts';
import { openPool } from '../db/open.ts';
import { despiteOutage, isOutage } from '../db/outage.ts';
import { sha256 } from '../ids.ts';
import { SECOND } from '../time.ts';
import { type Claim, dueHere, type JobKind, type JobSource } from './jobs.ts';

/** A dead process's job is free again after the lock and at most two looks for stalled jobs. */
const LOCK = 15 * SECOND;
const STALLED_INTERVAL = 2 * SECOND;
const RENEW_EVERY = 3 * SECOND;
/** Locks run out while the database is away. Their holders get this long to renew them before anything counts as stalled. */
const GRACE_AFTER_OUTAGE = 2 * RENEW_EVERY;

interface Line {
  /** Puts the jobs whose locks have run out back in line. BullMQ does it at most once in each interval, whoever asks. */
  freeStalled(): Promise<unknown>;
  /** The ids of the jobs that any process is working on. */
  activeIds(): Promise<string[]>;
  /** Adds the id unless it is there, and takes the first job that waits, which need not be that one. */
  exchange(id: string, token: string): Promise<Job<string> | undefined>;
  close(): Promise<unknown>;
}

/** BullMQ refuses an id that is a number or holds a colon. */
const jobIdOf = (id: string): string => `j${sha256(id).slice(0, 32)}`;

/** Without its third argument, the backend keeps no connection for listening. */
const backend: typeof createPostgresBackend = (name, options) => createPostgresBackend(name, options);

async function openLine(name: string, connection: Pool, onError: (error: unknown) => void): Promise<Line> {
  const queue = new Queue(name, { connection, streams: { events: { maxLen: 1000 } } }, backend).on('error', onError);
  // The rows count the crashes, and know when to give up.
  const stalling = { lockDuration: LOCK, stalledInterval: STALLED_INTERVAL, maxStalledCount: 2 ** 30 };
  const worker = new Worker(name, null, { connection, ...stalling }, backend).on('error', onError);
  const close = (): Promise<unknown> => Promise.allSettled([worker.close(true), queue.close()]);
  try {
    await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);
  } catch (error) {
    // Both remember a failed start for good.
    await close();
    throw error;
  }
  return {
    freeStalled: () => worker.getBackend().moveStalledJobsToWait(),
    activeIds: () => queue.getRanges(['active'], 0, -1),
    async exchange(id: string, token: string): Promise<Job<string> | undefined> {
      await queue.add(name, id, { jobId: jobIdOf(id), removeOnComplete: true, removeOnFail: true });
      return worker.getNextJob(token, { block: false });
    },
    close,
  };
}

/** Keeps the job's lock until it is released, or turns out to be lost. */
function hold(job: Job<string>, token: string, onError: (error: unknown) => void): Claim {
  const ending = new AbortController();
  let isLost = false;
  const renewing = setInterval(async () => {
    isLost ||= (await job.extendLock(token, LOCK).catch(onError)) === 0;
    if (isLost) ending.abort();
  }, RENEW_EVERY).unref();
  return {
    id: job.data,
    ending,
    async release(): Promise<void> {
      if (!isLost) await despiteOutage(ending.signal, () => job.moveToCompleted(null, token, false)).catch(onError);
      clearInterval(renewing);
    },
  };
}

export async function bullmqSource(context: Context, database: string): Promise<JobSource> {
  const pool = (await openPool(database, { max: 3 }, `set search_path to ${DEFAULT_SCHEMA}`)).setMaxListeners(0);
  const client = await pool.connect();
  await runMigrations(client).finally(() => client.release());

  const onError = (err: unknown): void => context.log[isOutage(err) ? 'debug' : 'warn']({ err }, 'the job queue failed');
  // Each is opened when it is first needed. A dead process's row is still due, so its queue is opened and looked after too.
  const lines = new Map<string, Line>();
  async function lineOf(kind: string, region: string | undefined): Promise<Line> {
    const name = region ? `${kind}.${region}` : kind;
    if (!lines.has(name)) lines.set(name, await openLine(name, pool, onError));
    return lines.get(name) as Line;
  }

  let lastOutage = Number.NEGATIVE_INFINITY;
  async function* claim(name: string, kind: JobKind): AsyncIterable<Claim> {
    const room = kind.concurrency(context);
    let due = await dueHere(context, kind, room);
    if (due.length === 0) return;
    const ours = [await lineOf(name, undefined), await lineOf(name, context.config.region)];
    if (context.now() - lastOutage > GRACE_AFTER_OUTAGE) await Promise.all(ours.map((line) => line.freeStalled()));
    const active = new Set((await Promise.all(ours.map((line) => line.activeIds()))).flat());
    // What other processes are working on is still due, and may have filled the list.
    if (active.size > 0 && due.length >= room) due = await dueHere(context, kind, active.size + room);
    for (const { id, region } of due) {
      if (active.has(jobIdOf(id))) continue;
      const token = randomUUID();
      const job = await (await lineOf(name, region)).exchange(id, token);
      if (job) yield hold(job, token, onError);
    }
  }

  return {
    async *claims(name: string, kind: JobKind): AsyncIterable<Claim> {
      try {
        yield* claim(name, kind);
      } catch (error) {
        if (isOutage(error)) lastOutage = context.now();
        throw error;
      }
    },
    async close(): Promise<void> {
      await Promise.all([...lines.values()].map((line) => line.close()));
      await pool.end();
    },
  };
}
