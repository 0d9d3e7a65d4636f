import { Worker } from 'node:worker_threads';
import type { Harness } from '../../check.ts';
import type { Progress, Report, ReportLink } from '../../report/types.ts';
import type { Settings } from '../../settings/schema.ts';
import { SECOND } from '../time.ts';

export interface CrawlTask {
  url: string;
  settings: Settings;
  harness: Omit<Harness, 'trustStart'>;
  /** Which links `onLink` hears of as they settle. */
  stream?: 'all' | 'broken';
}

export type CrawlMessage = { progress: Progress } | { link: ReportLink } | { report: Report };

export interface CrawlHooks {
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onLink?: (link: ReportLink) => void;
}

/** A crawl that needs more fails alone, and the server goes on. */
const MOST_HEAP_MB = 2048;
/** Time for a stopped engine to close what it has opened. */
const GRACE = 3 * SECOND;

/** Runs the engine off the main thread. Once `signal` has fired it rejects: half a crawl is no result. */
export async function crawl(task: CrawlTask, { signal, onProgress, onLink }: CrawlHooks): Promise<Report> {
  signal.throwIfAborted();
  const worker = new Worker(new URL('./crawl.thread.js', import.meta.url), {
    workerData: task,
    resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB },
  });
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
        else onProgress?.(message.progress);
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
