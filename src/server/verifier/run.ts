import type { Report } from '../../report/types.ts';
import type { Context } from '../context.ts';
import type { MonitorRow, RunRow } from '../db/tables.ts';
import { type CrawlHooks, type CrawlTask, crawl } from '../runs/crawl.ts';

export interface RunPart {
  run: Pick<RunRow, 'id'>;
  monitor: MonitorRow;
  region: string;
}

/** One region's crawl of a run. */
export function crawlForRun(_context: Context, _part: RunPart, task: CrawlTask, hooks: CrawlHooks): Promise<Report> {
  return crawl(task, hooks);
}
