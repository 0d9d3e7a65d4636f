// The engine, in a thread of its own: a crawl never holds up a request, and its memory goes when it ends.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Prober } from '../../engine/probe/job.ts';
import type { Engine } from '../../engine/run.ts';
import { runCheck } from '../../engine/run.ts';
import { suggesting } from '../../engine/suggest/suggest.ts';
import { verifying } from '../../sources/verifier/layer.ts';
import { caller } from '../verifier/calls.ts';
import { citing } from '../watch/citing.ts';
import type { CrawlMessage, ThreadTask } from './crawl.ts';
import { holdingGuard } from './holding-guard.ts';
import { outlining } from './outlining.ts';

const { url, settings, harness, stream, site = [], trust, cites, outlines, holdingGuard: guard } = workerData as ThreadTask;
const port = parentPort as MessagePort;
const post = (message: CrawlMessage): void => port.postMessage(message);

const stopping = new AbortController();
port.on('message', (message) => message === 'stop' && stopping.abort());

/** As if the start URL had just led there: those pages are the site's own, and get its credentials as far as a run's would. */
function atHome(next: Prober, { rules, identity }: Engine): Prober {
  for (const landing of site) {
    rules.scope.add(landing);
    identity.followStart(url, landing);
  }
  return next;
}

const observers = [...(cites ? [citing((cited) => post({ cited }))] : []), ...(outlines ? [outlining()] : [])];
const layers = [
  atHome,
  ...(trust ? [verifying(caller(port), settings, trust)] : []),
  ...(guard ? [holdingGuard(url, guard.start)] : []),
  ...observers.map(({ layer }) => layer),
];
const amend = [suggesting({ archive: settings.archive }), ...observers.map((observer) => observer.amend)];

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
