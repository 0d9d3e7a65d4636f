// The engine, in a thread of its own: a crawl never holds up a request, and its memory goes when it ends.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { runCheck } from '../../check.ts';
import { suggesting } from '../../suggest/suggest.ts';
import type { CrawlMessage, CrawlTask } from './crawl.ts';

const { url, settings, harness, stream } = workerData as CrawlTask;
const port = parentPort as MessagePort;
const post = (message: CrawlMessage): void => port.postMessage(message);

const stopping = new AbortController();
port.once('message', () => stopping.abort());

const report = await runCheck(
  [url],
  {
    ...settings,
    signal: stopping.signal,
    onProgress: (progress) => post({ progress }),
    onLink: stream && ((link) => (stream === 'all' || link.verdict === 'broken') && post({ link })),
  },
  { ...harness, trustStart: false, amend: [suggesting({ archive: settings.archive })] },
);
post({ report });
