import { Worker } from 'node:worker_threads';
import type { ListedLink } from '../../../engine/check-links.ts';
import type { NetworkPolicy } from '../../../engine/probe/context.ts';
import type { Audience } from '../../../model/audience.ts';
import type { Progress, Report, ReportLink } from '../../../model/report.ts';
import type { Settings } from '../../../model/settings/schema.ts';
import type { Ask } from '../../../sources/verifier/question.ts';
import type { Trust } from '../../../sources/verifier/source.ts';
import type { RunReport } from '../../records/pages/report.ts';
import type { Cited } from '../../records/watch/citations.ts';
import type { PageSummary } from '../../store/schema/monitors.ts';
import { SECOND } from '../../store/time.ts';
import { answerCalls } from '../verifier/calls.ts';

/** A check of these links alone, which does not visit the start URL. */
export interface ListTask {
  links: readonly ListedLink[];
  /** Links to other sites that worked lately. */
  controls?: readonly string[];
  /** Where the start URL last led. */
  landings?: readonly string[];
  /** The start page as it was last seen, to tell it from a holding page. */
  start?: PageSummary;
}

export interface CrawlTask {
  url: string;
  settings: Settings;
  policy?: Omit<NetworkPolicy, 'trustStart'>;
  /** Who reads the report's advice. A monitor's owner by default. */
  audience?: Audience;
  list?: ListTask;
  lastRead?: ReadonlyMap<string, number>;
  /** Which links `onLink` hears of as they settle. */
  stream?: 'all' | 'broken';
  /** For a monitor's crawl: the report gets the site's outline. */
  outlines?: boolean;
}

/** What the thread is told of its hooks. */
export interface ThreadTask extends CrawlTask {
  trust?: Trust;
  cites: boolean;
}

export type CrawlMessage = { progress: Progress } | { link: ReportLink } | { cited: Cited[] } | { report: Report };

export interface CrawlHooks {
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onLink?: (link: ReportLink) => void;
  /** Hears, at the end, where the site's external links stand, which a report leaves out for those that work. */
  onCited?: (cited: Cited[]) => void;
  /** Gets the external links first. */
  verifier?: { ask: Ask; trust: Trust };
}

/** A crawl that needs more fails alone, and the server goes on. */
const MOST_HEAP_MB = 2048;
/** Time for a stopped engine to close what it has opened. */
const GRACE = 3 * SECOND;

/** Runs the engine off the main thread. Once `signal` has fired it rejects: half a crawl is no result. */
export async function crawl(task: CrawlTask, hooks: CrawlHooks): Promise<RunReport> {
  const { signal, onProgress, onLink, onCited, verifier } = hooks;
  signal.throwIfAborted();
  const worker = new Worker(new URL('./crawl.thread.js', import.meta.url), {
    workerData: { ...task, trust: verifier?.trust, cites: onCited !== undefined } satisfies ThreadTask,
    resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB },
  });
  if (verifier) answerCalls(worker, verifier.ask);
  let deadline: NodeJS.Timeout | undefined;
  const stop = (): void => {
    worker.postMessage('stop');
    deadline = setTimeout(() => worker.terminate(), GRACE);
  };
  signal.addEventListener('abort', stop);
  try {
    const report = await new Promise<Report>((resolve, reject) => {
      worker.on('message', (message: CrawlMessage) => {
        if ('report' in message) resolve(message.report);
        else if ('link' in message) onLink?.(message.link);
        else if ('cited' in message) onCited?.(message.cited);
        else if ('progress' in message) onProgress?.(message.progress);
      });
      worker.on('error', reject).on('exit', () => reject(new Error('The crawl ended without a report.')));
    });
    signal.throwIfAborted();
    return report;
  } finally {
    signal.removeEventListener('abort', stop);
    clearTimeout(deadline);
    await worker.terminate();
  }
}
