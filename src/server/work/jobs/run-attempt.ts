// One try at crawling a monitor's site, for a whole run or for one region's part of it.
import type { Report } from '../../../model/report.ts';
import { engineSettings } from '../../records/monitors/settings.ts';
import { memoryOf } from '../../records/pages/links.ts';
import type { Context } from '../../store/context.ts';
import { despiteOutage, isOutage } from '../../store/outage.ts';
import { fromJson, type Json, toJson } from '../../store/schema/json.ts';
import type { RunProgress, RunRow } from '../../store/schema/runs.ts';
import { rest } from '../../store/time.ts';
import { crawlForRun } from './monitor-links.ts';

export interface Attempt {
  run: RunRow;
  /** How often it was found running, its process having died. */
  crashes: number;
  /** False, with nothing written, once the attempt has been cancelled or taken over. So it is with the others. */
  write(fields: { state?: 'queued'; progress: Json<RunProgress> | null }): Promise<boolean>;
  finish(report: Report): Promise<unknown>;
  fail(cause: string): Promise<unknown>;
}

const HEARTBEAT_MS = 500;
const SAMPLE_SIZE = 20;
/** A run that is under way at this many deaths of a process may be their cause. */
export const MOST_CRASHES = 25;
export const TOO_MANY_CRASHES = `The server stopped ${MOST_CRASHES} times during this run.`;

/** Stores the progress until `ending` fires, and fires it if the attempt has been cancelled or taken over. */
async function beat({ log }: Context, { run, write }: Attempt, progress: RunProgress, ending: AbortController): Promise<void> {
  while (await rest(HEARTBEAT_MS, ending.signal)) {
    try {
      if (!(await write({ progress: toJson(progress) }))) ending.abort();
    } catch (error) {
      if (!isOutage(error)) log.warn({ err: error, run: run.id }, 'could not store progress');
    }
  }
}

/** Resolves to the report, or to why the engine failed. A failure of the database rejects, and the job is tried again. */
async function crawlSite(context: Context, attempt: Attempt, stop: AbortSignal): Promise<Report | Error> {
  const { db } = context;
  const { run } = attempt;
  const monitor = await db.selectFrom('monitors').selectAll().where('id', '=', run.monitorId).executeTakeFirstOrThrow();
  const last = await db
    .selectFrom('runs')
    .select('summary')
    .where('id', '=', monitor.lastRunId ?? '')
    .executeTakeFirst();
  const wasCut = last !== undefined && !fromJson(last.summary)?.complete;
  const memory = await memoryOf(db, monitor);
  const task = {
    url: monitor.url,
    settings: await engineSettings(context, monitor),
    lastRead: wasCut ? memory.pages : undefined,
  };
  const progress: RunProgress = { pages: 0, found: 0, checked: 0, broken: 0, waiting: 0, requests: 0, seconds: 0, sample: [] };
  const ending = new AbortController();
  const end = (): void => ending.abort();
  stop.addEventListener('abort', end, { signal: ending.signal });
  if (stop.aborted) end();
  const beating = beat(context, attempt, progress, ending);
  const outcome = await crawlForRun(
    context,
    { run, monitor, memory },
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
  if (isOutage(outcome)) throw outcome;
  return outcome;
}

export async function carryOut(context: Context, attempt: Attempt, stop: AbortSignal): Promise<void> {
  const outcome = attempt.crashes >= MOST_CRASHES ? new Error(TOO_MANY_CRASHES) : await crawlSite(context, attempt, stop);
  await despiteOutage(stop, () => {
    if (!(outcome instanceof Error)) return attempt.finish(outcome);
    return stop.aborted ? attempt.write({ state: 'queued', progress: null }) : attempt.fail(outcome.message);
  });
}
