// The engine, in a thread of its own: a crawl never holds up a request, and its memory goes when it ends.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { checkLinks } from '../../../engine/check-links.ts';
import { crawlSite } from '../../../engine/crawl-site.ts';
import type { RunOptions } from '../../../engine/run.ts';
import { reportInWords } from '../../../model/messages.ts';
import type { Report } from '../../../model/report.ts';
import { verifying } from '../../../sources/verifier/source.ts';
import { withBrowser } from '../../../sources/with-browser.ts';
import { listReport } from '../../records/pages/report.ts';
import { caller } from '../verifier/calls.ts';
import { citing } from './citation-collector.ts';
import { holdingGuard } from './holding-guard.ts';
import { outlining } from './outline-collector.ts';
import type { CrawlMessage, ListTask, ThreadTask } from './thread.ts';

const task = workerData as ThreadTask;
const { url, settings, stream, trust } = task;
const port = parentPort as MessagePort;
const post = (message: CrawlMessage): void => port.postMessage(message);

const stopping = new AbortController();
port.on('message', (message) => message === 'stop' && stopping.abort());

async function crawl(options: RunOptions): Promise<Report> {
  const citations = task.cites ? citing() : undefined;
  const outline = task.outlines ? outlining() : undefined;
  const crawled = await crawlSite([url], settings, {
    ...options,
    lastRead: task.lastRead,
    suggest: { archive: settings.archive },
    onProgress: (progress) => post({ progress }),
    onPage: outline?.onPage,
    onExternalLink: citations?.onExternalLink,
  });
  const report = reportInWords(crawled, task.audience ?? 'monitor');
  if (citations) post({ cited: citations.citedIn(report) });
  return { ...report, ...outline?.result() };
}

async function check({ links, controls, landings, start }: ListTask, options: RunOptions): Promise<Report> {
  const sources = [...(options.sources ?? []), holdingGuard(url, start)];
  return listReport(await checkLinks(url, links, settings, { ...options, sources, controls, landings }), Date.now());
}

const report = await withBrowser(settings, (browser) => {
  const options: RunOptions = {
    signal: stopping.signal,
    policy: task.policy,
    sources: [...browser, ...(trust ? [verifying(caller(port), settings, trust)] : [])],
    onLink: stream && ((link) => (stream === 'all' || link.verdict === 'broken') && post({ link })),
  };
  return task.list ? check(task.list, options) : crawl(options);
});
post({ report });
