// Tells an outage of this machine's network from dead sites, by requesting a control: a URL that is known to work.

import { isAnswer, type Outcome } from '../../model/outcome.ts';
import { hasTrait, type Reason, verdictOf } from '../../model/reasons.ts';
import { hostnameOf, originOf } from '../../util/url-parts.ts';
import type { ProbeContext } from './context.ts';
import type { Prober } from './job.ts';

const MOST_CONTROLS = 3;
/** How many domains must fail before the network is suspected. */
const DOMAINS = { afterAnAnswer: 5, inconclusive: 2, noNameResolves: 5, otherwise: 20 };

interface Failure {
  url: string;
  reason: Reason;
}

/** Close enough for counting, without loading the list of public suffixes. */
function domainOf(url: string): string {
  const labels = hostnameOf(url).split('.');
  return labels.slice(/^(?:com?|org|net|ac|edu|gov|ne|or)$/.test(labels.at(-2) ?? '') ? -3 : -2).join('.');
}

const domainsIn = (failed: readonly Failure[]): number => new Set(failed.map(({ url }) => domainOf(url))).size;

/** The outcome of a link that failed because of the network. */
export const asNetworkFailure = (outcome: Outcome): Outcome =>
  outcome.reason === 'local-failure'
    ? outcome
    : { ...outcome, reason: 'local-failure', evidence: 'No other site could be reached.' };

/** With no control to ask, the failures themselves are the only evidence. */
function looksLikeOutage(failed: readonly Failure[], namesResolve: boolean): boolean {
  const isLocal = (link: Failure): boolean => link.reason === 'local-failure' || (link.reason === 'dns-failure' && !namesResolve);
  if (failed.every(isLocal)) return true;
  if (failed.every((link) => verdictOf(link.reason) === 'unverified')) return domainsIn(failed) >= DOMAINS.inconclusive;
  return domainsIn(failed) >= (namesResolve ? DOMAINS.otherwise : DOMAINS.noNameResolves);
}

export interface Controls {
  /** URLs on other sites that worked before this run. */
  known?: readonly string[];
  /** For a list of links that are expected to fail: their own site, whose answer shows that the network is up. */
  site?: string;
}

export class NetworkWatch {
  readonly #context: ProbeContext;
  readonly #site: string | undefined;
  /** A URL that answered, for each of a few origins. */
  readonly #controls = new Map<string, string>();
  /** The URLs that got no answer since the last one that did. */
  readonly #unanswered = new Map<string, Reason>();
  #reachedAny = false;

  constructor(context: ProbeContext, { known = [], site }: Controls) {
    this.#context = context;
    this.#site = site;
    for (const url of known) if (!context.filter.ignoreReason(url)) this.#addControl(url);
  }

  wrap(next: Prober): Prober {
    return (job) =>
      job.internal
        ? next(job)
        : next(job).then((probed) => {
            this.#record(job.url, probed.outcome);
            return probed;
          });
  }

  /** The URLs that failed because of this machine's network, among those that `counts` accepts. */
  async urlsLostToOutage(counts: (url: string) => boolean): Promise<string[]> {
    const failed = [...this.#unanswered].flatMap(([url, reason]) => (counts(url) ? { url, reason } : []));
    return failed.length && (await this.#isDown(failed)) ? failed.map(({ url }) => url) : [];
  }

  #addControl(url: string): void {
    if (this.#controls.size < MOST_CONTROLS) this.#controls.set(originOf(url), url);
  }

  #record(url: string, { reason, method, status, redirects, cached }: Outcome): void {
    if (!method || verdictOf(reason) === 'skipped') return;
    if (status === null && !redirects.length && hasTrait(reason, 'unreachable')) return void this.#unanswered.set(url, reason);
    if (status !== null) this.#addControl(url);
    if (cached) return;
    this.#reachedAny = true;
    this.#unanswered.clear();
  }

  async #isDown(failed: readonly Failure[]): Promise<boolean> {
    if (this.#reachedAny && domainsIn(failed) < DOMAINS.afterAnAnswer) return false;
    const answers: (boolean | undefined)[] = [];
    for (const url of this.#controls.values()) {
      answers.push(await this.#answers(url));
      if (answers.at(-1)) return false;
    }
    if (answers.includes(false)) return true;
    if (this.#reachedAny || !looksLikeOutage(failed, this.#context.network.connector.dns.hasResolved)) return false;
    return !this.#site || failed.every((link) => link.reason === 'local-failure') || !(await this.#answers(this.#site));
  }

  /** Undefined when the request was not made, as after a stop. It goes past the cache and the verifier. */
  async #answers(url: string): Promise<boolean | undefined> {
    const { network, identity, timeoutMs, trace } = this.#context;
    const headers = identity.headers(url, 'link', false, '');
    const result = await network.request({ url, method: 'GET', headers, timeoutMs, wants: () => 0 });
    trace?.(url, `Asked to see whether the network is up: ${isAnswer(result) ? 'it answers.' : result.evidence}`);
    if (isAnswer(result)) return true;
    return hasTrait(result.reason, 'unreachable') ? false : undefined;
  }
}
