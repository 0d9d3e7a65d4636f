// A monitor's crawls and rechecks, with their external links handed to the verifier.
import { type SqlBool, sql } from 'kysely';
import { withAdvice } from '../../remote/advice.ts';
import { requestsAsUsual } from '../../remote/layer.ts';
import type { Ask } from '../../remote/question.ts';
import type { Report } from '../../report/types.ts';
import type { Context } from '../context.ts';
import { costOf } from '../credits/estimate.ts';
import { metered } from '../credits/meter.ts';
import { reserve } from '../credits/reservations.ts';
import { fromJson } from '../db/json.ts';
import { despiteOutage } from '../db/outage.ts';
import type { MonitorRow, RunRow } from '../db/tables.ts';
import { startFailed } from '../findings/coverage.ts';
import { withMonitor } from '../monitors/queries.ts';
import { engineSettings } from '../monitors/settings.ts';
import type { AskedLinks } from '../regions/rows.ts';
import { type CrawlHooks, type CrawlTask, crawl } from '../runs/crawl.ts';
import { watchAfter } from '../watch/citations.ts';
import type { Cited } from '../watch/citing.ts';
import { type Asker, askerFor } from './ask.ts';

export interface RunPart {
  run: Pick<RunRow, 'id' | 'trigger'>;
  monitor: MonitorRow;
  region: string;
}

async function crawlAsking(
  context: Context,
  task: CrawlTask,
  hooks: CrawlHooks,
  since: Asker['since'],
  reservationId?: string,
): Promise<Report> {
  if (!requestsAsUsual(task.settings)) return crawl(task, hooks);
  const over = new AbortController();
  const asker = askerFor(context, { network: task.settings.allowNetwork ?? [], signal: over.signal, since });
  const ask: Ask = await metered(context, reservationId, asker);
  return crawl(task, { ...hooks, verifier: { ask, trust: 'all' } }).finally(() => over.abort());
}

/**
 * An open finding is only moved by a request that is newer than what it already rests on. A confirmation, and whatever
 * somebody started by hand, gets one that is newer than the run.
 */
async function freshnessFor(context: Context, { run, monitor }: RunPart): Promise<Asker['since']> {
  // Under the monitor's lock, so that a finding which the link watch is just storing is among them.
  const findings = await withMonitor(context, monitor.id, (trx) =>
    trx
      .selectFrom('findings')
      .select(['url', 'group', 'lastChecked'])
      .where('monitorId', '=', monitor.id)
      .where('state', '!=', 'closed')
      .where('group', '!=', 'noted')
      .execute(),
  );
  const startedAt = context.now();
  const times = new Map(
    findings?.map(({ url, group, lastChecked }) => [
      url,
      group === 'awaiting' || run.trigger === 'manual' ? startedAt : lastChecked,
    ]),
  );
  return (url) => times.get(url);
}

/** One region's crawl of a run. */
export async function crawlForRun(context: Context, part: RunPart, task: CrawlTask, hooks: CrawlHooks): Promise<Report> {
  const { run, monitor } = part;
  const { id: monitorId, workspaceId, name: subject } = monitor;
  const cost = await costOf(context, monitor);
  const reservation = await reserve(context, {
    id: run.id,
    runId: run.id,
    monitorId,
    workspaceId,
    subject,
    expiresAt: null,
    ...cost,
  });
  let cited: Cited[] | undefined;
  const onCited = (links: Cited[]): void => {
    cited = links;
  };
  const report = await crawlAsking(context, task, { ...hooks, onCited }, await freshnessFor(context, part), reservation?.id);
  const sawSite = !report.problem && !startFailed(report);
  await despiteOutage(hooks.signal, () => watchAfter(context, run, monitorId, sawSite ? cited : undefined));
  return withAdvice(report, [
    !task.settings.secondOpinion && 'a browser (the secondOpinion setting)',
    'a worker in another region',
  ]);
}

/** Where the start URL led in the latest run that read a page. */
async function siteOf({ db }: Context, monitor: MonitorRow): Promise<string[] | undefined> {
  const run = await db
    .selectFrom('runs')
    .select('details')
    .where('monitorId', '=', monitor.id)
    .where(sql<SqlBool>`summary not like '%"pages":0,%'`)
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  return run && fromJson(run.details)?.site;
}

/** Checks single links from this region, by requests that begin at `since` or later. It costs no credits. */
export async function checkAfresh(
  context: Context,
  monitor: MonitorRow,
  only: AskedLinks,
  signal: AbortSignal,
  since = context.now(),
): Promise<Report> {
  const task = {
    url: monitor.url,
    settings: await engineSettings(context, monitor),
    harness: { only },
    site: await siteOf(context, monitor),
  };
  return crawlAsking(context, task, { signal }, () => since);
}
