// The verifier's requests, in a thread of their own: reading other people's pages never holds up the API.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Graph } from '../../engine/crawl/graph.ts';
import { MAX_PAGE_BYTES } from '../../engine/crawl/plan.ts';
import { Rules } from '../../engine/crawl/rules.ts';
import { Network } from '../../engine/net/network.ts';
import { Identity } from '../../engine/probe/identity.ts';
import type { Job, Prober } from '../../engine/probe/job.ts';
import { prober } from '../../engine/probe/probe.ts';
import type { Engine } from '../../engine/run.ts';
import { isFollowed, looksLikeFile } from '../../engine/verdict/kinds.ts';
import { maskSecrets as mask } from '../../engine/verdict/secrets.ts';
import { finalUrlOf, type Outcome } from '../../model/outcome.ts';
import type { OpenBrowser } from '../../sources/browser/index.ts';
import { USUAL } from '../../sources/verifier/layer.ts';
import { isShareable, MOST_HOPS } from '../../sources/verifier/question.ts';
import { hostOf } from '../../util/url-parts.ts';
import { answerCalls } from './calls.ts';
import type { Errand, Result } from './requester.ts';
import { NOT_FOLLOWED } from './rules.ts';

const allowNetwork = workerData as string[];
const network = new Network({
  allowNetwork,
  concurrency: 512,
  forHost: () => ({ own: false, concurrency: USUAL.hostConcurrency }),
});
const engine: Engine = {
  network,
  identity: new Identity({}, []),
  rules: new Rules({}),
  graph: new Graph(() => false, mask, 0),
  mask,
  method: 'auto',
  timeoutMs: USUAL.timeoutMs,
  maxRedirects: MOST_HOPS,
  maxPageBytes: MAX_PAGE_BYTES,
};
const plain = prober(engine);

let browser: OpenBrowser | undefined;
let opening: Promise<Prober> | undefined;

/** Without a browser here, an answer stays unmarked, and the run that wanted one uses its own. */
async function withBrowser(): Promise<Prober> {
  const { openBrowser } = await import('../../sources/browser/index.ts');
  browser = await openBrowser({ secondOpinion: true, allowNetwork }, {}).catch(() => undefined);
  return browser?.layer(plain, engine) ?? plain;
}

const masked = (outcome: Outcome): Outcome => ({
  ...outcome,
  evidence: outcome.evidence && mask(outcome.evidence),
  redirects: outcome.redirects.map(({ url, status, to }) => ({ url: mask(url), status, to: mask(to) })),
});

async function request({ url, kind, browser: hadBrowser }: Errand): Promise<Result> {
  let handedOver: string | undefined;
  const job: Job = {
    url,
    kind,
    internal: false,
    isStart: false,
    rank: 0,
    needs: () => undefined,
    bar: (hop) => engine.rules.barHop(hop, kind),
    share(hop) {
      // Only a GET may condemn, and it has to start from the link itself, so a file's chain is followed here.
      if (hop === url || !isFollowed(kind) || looksLikeFile(url) || !isShareable(hop, kind)) return undefined;
      handedOver = hop;
      return Promise.resolve({ outcome: NOT_FOLLOWED });
    },
    stepAside: () => {},
  };
  if (hadBrowser) opening ??= withBrowser();
  const probe = (hadBrowser && (await opening)) || plain;
  const { outcome } = await probe(job);
  const goesOn = outcome.reason === 'ok' && outcome.status === null && finalUrlOf(url, outcome) === handedOver;
  return { part: { outcome: masked(outcome), goesOn, hadBrowser }, givenUp: network.lane(hostOf(url)).throttle.givenUp };
}

answerCalls<Errand | 'close', Result | undefined>(parentPort as MessagePort, async (errand) => {
  if (errand !== 'close') return request(errand);
  network.stop();
  await browser?.close();
  return undefined;
});
