import type { Context } from '../../store/context.ts';
import type { CrawlListeners, CrawlResult, CrawlTask } from './tasks.ts';
import { runEngine, type TaskOptions } from './thread.ts';

/** Crawls a site, for a monitor's run or a scan. */
export async function crawlSite(context: Context, task: CrawlTask, options: TaskOptions & CrawlListeners): Promise<CrawlResult> {
  const { result, withRequestTimes } = await runEngine(context, task.settings, options, (engine, trust) =>
    engine.crawl(task, trust),
  );
  return { ...result, report: { ...result.report, links: withRequestTimes(result.report.links) } };
}
