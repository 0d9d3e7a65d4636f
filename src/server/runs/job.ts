// A run, step by step: claim it, crawl, and commit what was found.
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Report } from '../../report/types.ts';
import type { Context } from '../context.ts';
import { fromJson, toJson } from '../db/json.ts';
import type { RunProgress, RunRow } from '../db/tables.ts';
import type { JobKind } from '../jobs/jobs.ts';
import { engineSettings } from '../monitors/settings.ts';
import { ACTIVE } from '../nouns.ts';
import { commitFailure, commitReport, writeIfCurrent } from './commit.ts';
import { crawl } from './crawl.ts';
import { lastReadOf } from './links.ts';

const HEARTBEAT_MS = 500;
const SAMPLE_SIZE = 20;
/** A run that is under way at this many deaths of the process may be their cause. */
const MOST_CRASHES = 25;

/** Makes this the run's latest attempt, which leaves any earlier one unable to write. */
function claim({ db, now }: Context, id: string): Promise<RunRow | undefined> {
  return db
    .updateTable('runs')
    .set({
      state: 'running',
      attempt: sql`attempt + 1`,
      crashes: sql`crashes + case when state = 'running' then 1 else 0 end`,
      startedAt: now(),
      heartbeatAt: now(),
    })
    .where('id', '=', id)
    .where('state', 'in', ACTIVE)
    .returningAll()
    .executeTakeFirst();
}

/** Stores the progress until `ending` fires, and fires it if the run has been cancelled or taken over. */
async function beat({ db, now, log }: Context, run: RunRow, progress: RunProgress, ending: AbortController): Promise<void> {
  while (await sleep(HEARTBEAT_MS, true, { signal: ending.signal }).catch(() => false)) {
    try {
      if (!(await writeIfCurrent(db, run, { progress: toJson(progress), heartbeatAt: now() }))) ending.abort();
    } catch (error) {
      log.warn({ err: error, run: run.id }, 'could not store progress');
    }
  }
}

/** Resolves to the report, or to why the engine failed. A failure of the database rejects, and the job is tried again. */
async function crawlSite(context: Context, run: RunRow, stop: AbortSignal): Promise<Report | Error> {
  const { db } = context;
  const monitor = await db.selectFrom('monitors').selectAll().where('id', '=', run.monitorId).executeTakeFirstOrThrow();
  const last = await db
    .selectFrom('runs')
    .select('summary')
    .where('id', '=', monitor.lastRunId ?? '')
    .executeTakeFirst();
  const wasCut = last !== undefined && !fromJson(last.summary)?.complete;
  const task = {
    url: monitor.url,
    settings: await engineSettings(context, monitor),
    harness: { lastRead: wasCut ? await lastReadOf(db, monitor.id) : undefined },
  };
  const progress: RunProgress = { pages: 0, found: 0, checked: 0, broken: 0, waiting: 0, requests: 0, seconds: 0, sample: [] };
  const ending = new AbortController();
  const end = (): void => ending.abort();
  stop.addEventListener('abort', end, { signal: ending.signal });
  if (stop.aborted) end();
  const beating = beat(context, run, progress, ending);
  const outcome = await crawl(
    { ...task, stream: 'broken' },
    {
      signal: ending.signal,
      onProgress: (latest) => Object.assign(progress, latest),
      onLink: ({ url, reason, evidence = '' }) =>
        progress.sample.length < SAMPLE_SIZE && progress.sample.push({ url, reason, evidence }),
    },
  ).catch((error: unknown) => (error instanceof Error ? error : new Error(String(error))));
  end();
  await beating;
  return outcome;
}

export const runJob: JobKind = {
  concurrency: ({ config }) => config.maxRuns,
  async due({ db }, limit) {
    const order = sql`case when state = 'running' then 0 when trigger = 'manual' then 1 else 2 end`;
    const runs = await db
      .selectFrom('runs')
      .select('id')
      .where('state', 'in', ACTIVE)
      .orderBy(order)
      .orderBy('id')
      .limit(limit)
      .execute();
    return runs.map(({ id }) => id);
  },
  async work(context, id, stop) {
    const run = await claim(context, id);
    if (!run) return;
    if (run.crashes >= MOST_CRASHES)
      return commitFailure(context, run, `The server stopped ${MOST_CRASHES} times during this run.`);
    const outcome = await crawlSite(context, run, stop);
    if (!(outcome instanceof Error)) return commitReport(context, run, outcome);
    if (stop.aborted) await writeIfCurrent(context.db, run, { state: 'queued', progress: null, startedAt: null });
    else await commitFailure(context, run, outcome.message);
  },
};
