// The engine, in a thread of its own: a crawl never holds up a request, and its memory goes when it ends.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { runCheck } from '../../check.ts';
import { verifying } from '../../remote/layer.ts';
import { suggesting } from '../../suggest/suggest.ts';
import { caller } from '../verifier/calls.ts';
import { citing } from '../watch/citing.ts';
import type { CrawlMessage, ThreadTask } from './crawl.ts';

const { url, settings, harness, stream, trust, cites } = workerData as ThreadTask;
const port = parentPort as MessagePort;
const post = (message: CrawlMessage): void => port.postMessage(message);

const stopping = new AbortController();
port.on('message', (message) => message === 'stop' && stopping.abort());

const citations = cites ? [citing((cited) => post({ cited }))] : [];
const layers = [...(trust ? [verifying(caller(port), settings, trust)] : []), ...citations.map(({ layer }) => layer)];
const amend = [suggesting({ archive: settings.archive }), ...citations.map(({ tell }) => tell)];

const report = await runCheck(
  [url],
  {
    ...settings,
    signal: stopping.signal,
    onProgress: (progress) => post({ progress }),
    onLink: stream && ((link) => (stream === 'all' || link.verdict === 'broken') && post({ link })),
  },
  { ...harness, trustStart: false, layers, amend },
);
post({ report });
