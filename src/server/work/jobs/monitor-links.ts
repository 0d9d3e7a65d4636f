// Builds a monitor's tasks from what is stored of it, and runs them from this process's region.

import type { ListedLink } from '../../../engine/check-links.ts';
import { blockedLinksNotice } from '../../../model/messages.ts';
import { costOf } from '../../records/credits/estimate.ts';
import { reserve } from '../../records/credits/reservations.ts';
import { engineSettings } from '../../records/monitors/settings.ts';
import { type SiteMemory, sawSite } from '../../records/pages/coverage.ts';
import { memoryOf } from '../../records/pages/links.ts';
import { listReport, type RunReport } from '../../records/pages/report.ts';
import { withLoss } from '../../records/pages/site-loss.ts';
import { controlsOf, updateWatchAfterCrawl } from '../../records/watch/citations.ts';
import type { Context } from '../../store/context.ts';
import { retryDuringOutage } from '../../store/outage.ts';
import { fromJson } from '../../store/schema/json.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { RunRow } from '../../store/schema/runs.ts';
import { checkList } from '../links/check-list.ts';
import { crawlSite } from '../links/crawl-site.ts';
import type { CrawlListeners, CrawlTask, ListTask } from '../links/tasks.ts';
import type { TaskOptions } from '../links/thread.ts';
import { freshnessFor } from './freshness.ts';

/** If the last run was cut short, this one starts with the pages that have waited longest. */
async function crawlTaskOf(context: Context, monitor: MonitorRow, memory: SiteMemory): Promise<CrawlTask> {
  const last = await context.db
    .selectFrom('runs')
    .select('summary')
    .where('id', '=', monitor.lastRunId ?? '')
    .executeTakeFirst();
  const wasCutShort = last !== undefined && !fromJson(last.summary)?.complete;
  return {
    url: monitor.url,
    settings: await engineSettings(context, monitor),
    audience: 'monitor',
    lastRead: wasCutShort ? memory.pages : undefined,
    stream: 'broken',
  };
}

export async function crawlMonitor(
  context: Context,
  run: RunRow,
  options: Pick<TaskOptions, 'signal'> & CrawlListeners,
): Promise<RunReport> {
  const { db, now } = context;
  const monitor = await db.selectFrom('monitors').selectAll().where('id', '=', run.monitorId).executeTakeFirstOrThrow();
  const { id: monitorId, workspaceId, name: subject } = monitor;
  const memory = await memoryOf(db, monitor);
  const task = await crawlTaskOf(context, monitor, memory);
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
  const since = await freshnessFor(context, run, monitor);
  const verifier = { workspaceId, since, reservationId: reservation?.id, trust: 'all' } as const;
  const { report: crawled, pages, cited } = await crawlSite(context, task, { ...options, verifier });
  const untried = task.settings.secondOpinion ? (['region'] as const) : (['browser', 'region'] as const);
  crawled.notices.push(...blockedLinksNotice(crawled, untried, 'monitor'));
  const report = withLoss({ ...crawled, ...pages }, memory, fromJson(monitor.trouble), now());
  await retryDuringOutage(options.signal, () =>
    updateWatchAfterCrawl(context, run, monitorId, sawSite(report) ? cited : undefined),
  );
  return report;
}

/** Uses only requests that begin at `since` or later. It costs no credits. */
export async function checkMonitorLinks(
  context: Context,
  monitor: MonitorRow,
  links: readonly ListedLink[],
  since: number,
  signal: AbortSignal,
): Promise<RunReport> {
  const task: ListTask = {
    url: monitor.url,
    settings: await engineSettings(context, monitor),
    links,
    controls: await controlsOf(context.db, monitor.id, links),
    landings: fromJson(monitor.landings),
    startPage: fromJson(monitor.outline)?.start,
  };
  const verifier = { workspaceId: monitor.workspaceId, since: () => since, trust: 'all' } as const;
  return listReport(await checkList(context, task, { signal, verifier }), context.now());
}
