// A monitor's crawls and rechecks, with their external links handed to the verifier.
import { type SqlBool, sql } from 'kysely';
import { blockedLinksNotice } from '../../../model/messages.ts';
import type { Ask } from '../../../sources/verifier/question.ts';
import { requestsAsUsual } from '../../../sources/verifier/source.ts';
import { costOf } from '../../records/credits/estimate.ts';
import { reserve } from '../../records/credits/reservations.ts';
import { engineSettings } from '../../records/monitors/settings.ts';
import { type SiteMemory, sawSite } from '../../records/pages/coverage.ts';
import type { RunReport } from '../../records/pages/report.ts';
import { withLoss } from '../../records/pages/site-loss.ts';
import { type Cited, controlsOf, watchAfter } from '../../records/watch/citations.ts';
import type { Context } from '../../store/context.ts';
import { despiteOutage } from '../../store/outage.ts';
import { fromJson } from '../../store/schema/json.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { AskedLinks } from '../../store/schema/regions.ts';
import type { RunRow } from '../../store/schema/runs.ts';
import { type CrawlHooks, type CrawlTask, crawl } from '../links/thread.ts';
import { type Asker, askerFor } from '../verifier/ask.ts';
import { metered } from '../verifier/meter.ts';
import { freshnessFor } from './freshness.ts';

export interface RunPart {
  run: Pick<RunRow, 'id' | 'trigger'>;
  monitor: MonitorRow;
  memory: SiteMemory;
}

async function crawlAsking(
  context: Context,
  { workspaceId }: MonitorRow,
  task: CrawlTask,
  hooks: CrawlHooks,
  since: Asker['since'],
  reservationId?: string,
): Promise<RunReport> {
  if (!requestsAsUsual(task.settings)) return crawl(task, hooks);
  const over = new AbortController();
  const requestedAt = new Map<string, number>();
  const asker = askerFor(context, {
    workspaceId,
    network: task.settings.allowNetwork ?? [],
    signal: over.signal,
    since,
    onRemembered: (url, at) => requestedAt.set(url, Math.min(at, requestedAt.get(url) ?? at)),
  });
  const ask: Ask = await metered(context, reservationId, asker);
  const report = await crawl(task, { ...hooks, verifier: { ask, trust: 'all' } }).finally(() => over.abort());
  for (const link of report.links) if (requestedAt.has(link.url)) link.checkedAt = requestedAt.get(link.url);
  return report;
}

/** One region's crawl of a run. */
export async function crawlForRun(context: Context, part: RunPart, task: CrawlTask, hooks: CrawlHooks): Promise<RunReport> {
  const { run, monitor, memory } = part;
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
  const since = await freshnessFor(context, run, monitor);
  const crawled = await crawlAsking(context, monitor, { ...task, outlines: true }, { ...hooks, onCited }, since, reservation?.id);
  const untried = task.settings.secondOpinion ? (['region'] as const) : (['browser', 'region'] as const);
  crawled.notices.push(...blockedLinksNotice(crawled, untried, 'monitor'));
  const report = withLoss(crawled, memory, fromJson(monitor.trouble), context.now());
  await despiteOutage(hooks.signal, () => watchAfter(context, run, monitorId, sawSite(report) ? cited : undefined));
  return report;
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
): Promise<RunReport> {
  const task = {
    url: monitor.url,
    settings: await engineSettings(context, monitor),
    list: {
      links: only,
      controls: await controlsOf(context.db, monitor.id, only),
      landings: await siteOf(context, monitor),
      start: fromJson(monitor.outline)?.start,
    },
  };
  return crawlAsking(context, monitor, task, { signal }, () => since);
}
