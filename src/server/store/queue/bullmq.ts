// For PostgreSQL, where BullMQ's Workers share the work between processes, with its locks, stall checks, attempts and backoff.
// A kind of job has a queue for each region, one for all, or both. Only a process with room adds jobs, so the queues stay
// short and the rows decide the order.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type createPostgresBackend,
  DEFAULT_SCHEMA,
  type Job,
  PostgresConnection,
  PostgresQueueBackend,
  Queue,
  runMigrations,
  WaitingError,
  Worker,
} from 'bullmq';
import type { Pool } from 'pg';
import { sha256 } from '../ids.ts';
import { openPool } from '../open.ts';
import { isDiskFull, isOutage } from '../outage.ts';
import { SECOND } from '../time.ts';
import { attemptTask, type RunnerContext } from './attempt.ts';
import type { RegisteredKind, Runner, Task } from './jobs.ts';

const WORKER_OPTIONS = {
  lockDuration: 15 * SECOND,
  lockRenewTime: 3 * SECOND,
  stalledInterval: 3 * SECOND,
  // The rows count the crashes, and know when to give up.
  maxStalledCount: 2 ** 30,
  runRetryDelay: SECOND,
  /** In seconds. A new job wakes a worker at once. */
  drainDelay: 30,
};
/** Locks run out while the database is away. Their holders get this long to renew them before anything counts as stalled. */
const GRACE_AFTER_OUTAGE = 5 * SECOND;
const DRAIN_POLL_MS = 20;

/** BullMQ refuses an id that is a number or holds a colon. */
const jobIdOf = ({ id }: Task): string => `j${sha256(id).slice(0, 32)}`;

interface SharedByWorkers extends RunnerContext {
  pool: Pool;
  backend: typeof createPostgresBackend;
  onError(error: unknown): void;
  isSuspended(): boolean;
}

/** One kind's queues and workers in this process. */
class KindWorkers {
  readonly #shared: SharedByWorkers;
  readonly #kind: RegisteredKind;
  readonly #limit: number;
  readonly #queues;
  #active = 0;

  constructor(shared: SharedByWorkers, kind: RegisteredKind) {
    const { context, retries, pool: connection, backend, onError, onTaskEnded } = shared;
    this.#shared = shared;
    this.#kind = kind;
    this.#limit = kind.concurrency(context);
    const here = context.config.region;
    const defaultJobOptions = {
      attempts: retries.attempts,
      backoff: { type: 'exponential', delay: retries.backoffMs },
      removeOnComplete: true,
      removeOnFail: true,
    };
    this.#queues = { shared: [undefined], regional: [here], both: [undefined, here] }[kind.scope].map((region) => {
      const name = region ? `${kind.name}.${region}` : kind.name;
      const queue = new Queue(name, { connection, defaultJobOptions, streams: { events: { maxLen: 1000 } } }, backend);
      const worker = new Worker(
        name,
        (job: Job<string>, token?: string, lockLost?: AbortSignal) => this.#process(job, region, token, lockLost),
        { connection, concurrency: this.#limit, ...WORKER_OPTIONS },
        backend,
      );
      queue.on('error', onError);
      worker.on('error', onError).on('completed', onTaskEnded).on('failed', onTaskEnded);
      worker.on('lockRenewalFailed', (ids) => {
        for (const id of ids) worker.cancelJob(id);
      });
      return { region, queue, worker };
    });
  }

  async #process(job: Job<string>, region?: string, token?: string, lockLost?: AbortSignal): Promise<void> {
    // A worker that was already waiting for a job still takes one after it is paused.
    if (this.#active >= this.#limit) {
      await job.moveToWait(token);
      throw new WaitingError();
    }
    this.#active++;
    this.pauseOrResume();
    const failure = await attemptTask(this.#shared, { kind: this.#kind, id: job.data, region }, job.attemptsMade + 1, lockLost);
    this.#active--;
    this.pauseOrResume();
    if (failure) throw failure;
  }

  /** BullMQ limits each worker alone, so two workers that share a limit are paused while it is reached. */
  pauseOrResume(): void {
    const { stopping, isSuspended, onError } = this.#shared;
    if (stopping.aborted) return;
    const pauses = isSuspended() || (this.#queues.length > 1 && this.#active >= this.#limit);
    for (const { worker } of this.#queues) {
      if (pauses !== worker.isPaused()) (pauses ? worker.pause(true) : worker.resume()).catch(onError);
    }
  }

  async #jobIds(...states: ('waiting' | 'active' | 'delayed')[]): Promise<string[]> {
    return (await Promise.all(this.#queues.map(({ queue }) => queue.getRanges(states, 0, -1)))).flat();
  }

  async fill(findDue: (limit: number) => Promise<Task[]>): Promise<void> {
    if (this.#active >= this.#limit) return;
    let due = await findDue(this.#limit);
    if (due.length === 0) return;
    const waiting = await this.#jobIds('waiting');
    const queued = new Set([...waiting, ...(await this.#jobIds('active', 'delayed'))]);
    // What other processes are working on is still due, and may have filled the list.
    if (queued.size > 0 && due.length >= this.#limit) due = await findDue(queued.size + this.#limit);
    const room = Math.max(0, this.#limit - this.#active - waiting.length);
    const tasks = due.filter((task) => !queued.has(jobIdOf(task))).slice(0, room);
    for (const task of tasks) {
      const { queue } = this.#queues.find(({ region }) => region === task.region) ?? {};
      if (!queue) throw new Error(`The scope of ${this.#kind.name} jobs has no queue for ${task.id}.`);
      await queue.add(queue.name, task.id, { jobId: jobIdOf(task) });
    }
  }

  /** `close` would wait for the jobs too, but then end the connection that other kinds still use. */
  async drain(): Promise<void> {
    await Promise.all(this.#queues.map(({ worker }) => worker.pause(true)));
    await Promise.all(this.#queues.map(({ worker }) => worker.getBackend().disconnectBlocking()));
    while (this.#queues.some(({ worker }) => worker.isRunning())) await sleep(DRAIN_POLL_MS, undefined, { ref: false });
  }

  close(): Promise<unknown> {
    return Promise.allSettled(this.#queues.flatMap(({ queue, worker }) => [worker.close(true), queue.close()]));
  }
}

export async function bullmqRunner(runnerContext: RunnerContext, kinds: RegisteredKind[], database: string): Promise<Runner> {
  const { context } = runnerContext;
  // The workers subscribe at the same time on one connection, which pg allows only with `pipeline`.
  const pool = await openPool(database, { max: 4, pipeline: true }, `set search_path to ${DEFAULT_SCHEMA}`);
  pool.on('connect', (client) => client.setMaxListeners(0));
  const client = await pool.connect();
  await runMigrations(client).finally(() => client.release());
  // `createPostgresBackend` would give each worker a connection of its own to listen on. Here they all listen on one.
  const connection = new PostgresConnection(pool).setMaxListeners(0);
  await connection.waitUntilReady();

  const workers = new Map<RegisteredKind, KindWorkers>();
  // A paused worker makes no stall checks.
  let suspension: NodeJS.Timeout | undefined;
  function suspend(until: NodeJS.Timeout | undefined): void {
    clearTimeout(suspension);
    suspension = until;
    for (const each of workers.values()) each.pauseOrResume();
  }
  const noteOutage = (): void => suspend(setTimeout(() => suspend(undefined), GRACE_AFTER_OUTAGE).unref());

  const shared: SharedByWorkers = {
    ...runnerContext,
    pool,
    backend: (name, options) => new PostgresQueueBackend(connection, name, options),
    isSuspended: () => suspension !== undefined,
    onError(err: unknown): void {
      if (isOutage(err)) noteOutage();
      if (isDiskFull(err)) context.disk.noteFull();
      if (!runnerContext.stopping.aborted) context.log[isOutage(err) ? 'debug' : 'warn']({ err }, 'the job queue failed');
    },
  };
  for (const kind of kinds) if (kind.concurrency(context) > 0) workers.set(kind, new KindWorkers(shared, kind));

  return {
    fill: async (kind, findDue) => workers.get(kind)?.fill(findDue),
    noteOutage,
    drain: () => Promise.all([...workers.values()].map((each) => each.drain())),
    async close(): Promise<void> {
      await Promise.all([...workers.values()].map((each) => each.close()));
      await pool.end();
    },
  };
}
