// The layer that hands a run's external links to the verifier, and checks for itself what that does not settle.

import type { Source } from '../../engine/probe/context.ts';
import { forHost, Identity } from '../../engine/probe/identity.ts';
import type { ProbeJob } from '../../engine/probe/job.ts';
import { chainCause } from '../../engine/verdict/chain.ts';
import { type Cause, EMPTY_LIST, type Outcome, unanswered } from '../../model/outcome.ts';
import { verdictOf } from '../../model/reasons.ts';
import { ANSWER_SETTINGS, DEFINITIONS, type Settings } from '../../model/settings/schema.ts';
import { toMilliseconds } from '../../model/settings/values.ts';
import { hostOf } from '../../util/url-parts.ts';
import { chainOf, isPublic } from '../cache/cache.ts';
import { type Ask, isInDoubt, isShareable, LATE, MOST_HOPS, type Reply } from './question.ts';

/** How the verifier requests. */
export const USUAL = { timeoutMs: 10_000, hostConcurrency: 4 };

/** `all` is for those who confirm a failure later. The others take only what works, and look at the rest themselves. */
export type Trust = 'all' | 'working';

export const OUT_OF_CREDITS: Cause = {
  reason: 'out-of-credits',
  evidence: "The workspace's credits for this month are used up.",
};
const LONGEST_TIMER = 2 ** 31 - 1;

/** Whether a run with these settings would see of other sites what the verifier sees, and is no gentler to them. */
export function requestsAsUsual(settings: Settings): boolean {
  const { timeout, hostConcurrency = USUAL.hostConcurrency } = settings;
  // The verifier is told the run's networks, and a header may name the agent too.
  const others = ANSWER_SETTINGS.filter((name) => name !== 'allowNetwork' && name !== 'userAgent');
  return (
    others.every((name) => settings[name] === undefined || settings[name] === DEFINITIONS[name].default) &&
    new Identity(settings, []).userAgent === new Identity({}, []).userAgent &&
    (timeout === undefined || toMilliseconds(timeout) === USUAL.timeoutMs) &&
    hostConcurrency >= USUAL.hostConcurrency
  );
}

function stands(url: string, outcome: Outcome, trust: Trust, browser: boolean): boolean {
  const { reason } = chainCause(url, outcome, false) ?? outcome;
  const verdict = verdictOf(reason);
  if (verdict === 'skipped' || reason === 'local-failure') return false;
  if (browser && isInDoubt(outcome) && !outcome.seenInBrowser) return false;
  return trust === 'all' || verdict === 'ok' || verdict === 'redirect';
}

/** The outcome that the run's own request would have had, stopping short of this hop. */
function cutAt(hop: number, { redirects, method }: Outcome, cause: Cause): Outcome {
  const taken = redirects.slice(0, hop);
  return { ...cause, status: taken.at(-1)?.status ?? null, method, redirects: taken, notes: EMPTY_LIST, isPage: false };
}

export function verifying(ask: Ask, settings: Settings, trust: Trust): Source {
  const browser = settings.secondOpinion === true;
  return (next, engine) => {
    const { network, trace } = engine;
    const waiting = new Set<(reply: Reply) => void>();
    // That sleep ends when the run stops.
    void network.sleep(LONGEST_TIMER).then(() => {
      for (const release of waiting) release(LATE);
    });
    const askUntilStopped = (job: ProbeJob, hops: number): Promise<Reply> =>
      new Promise((resolve) => {
        waiting.add(resolve);
        void ask({ url: job.url, kind: job.kind, hops, browser })
          .then(resolve)
          .finally(() => waiting.delete(resolve));
      });

    const mayHandOver = (job: ProbeJob, url: string): boolean =>
      !job.needs(url) && isPublic(url, engine) && isShareable(url, job.kind) && !forHost(settings.hosts, hostOf(url));

    /** Goes a hop at a time, so that the run's own patterns and guards are heard before each is requested. */
    async function consult(job: ProbeJob): Promise<Outcome | undefined> {
      for (let hops = 0; hops <= MOST_HOPS && !network.stopped && !network.overBudget; hops++) {
        // A limit on requests holds for those that are made on the run's behalf, remembered or not.
        if (Number.isFinite(network.requestsLeft)) network.requests++;
        const reply = await askUntilStopped(job, hops);
        if (!('outcome' in reply)) return reply.state === 'out-of-credits' ? unanswered(OUT_OF_CREDITS) : undefined;
        const { outcome } = reply;
        for (const [hop, url] of chainOf(job.url, outcome.redirects).entries()) {
          if (hop > engine.maxRedirects) return undefined;
          const barred = hop > 0 && (await job.skipReason(url));
          if (barred) return cutAt(hop, outcome, barred);
          if (!mayHandOver(job, url)) return undefined;
        }
        if (reply.state === 'ended') return stands(job.url, outcome, trust, browser) ? outcome : undefined;
      }
      return undefined;
    }

    return async (job) => {
      if (job.internal || job.isStart || job.isGuess || !mayHandOver(job, job.url)) return next(job);
      job.releaseSlot();
      const outcome = await consult(job);
      trace?.(job.url, outcome ? "The server's verifier answered for it." : "The server's verifier did not settle it.");
      return outcome ? { outcome } : next(job);
    };
  };
}
