// The layer behind --second-opinion: opens what a plain request could not settle, as an ordinary browser would.

import type { Page } from '../../engine/extract/html.ts';
import type { Probed, ProbeJob, Prober } from '../../engine/probe/job.ts';
import { isSignInUrl } from '../../engine/verdict/chain.ts';
import { blockerOf } from '../../engine/verdict/known-blockers.ts';
import { finalUrlOf, type Outcome } from '../../model/outcome.ts';
import { hasTrait, type Reason, verdictOf } from '../../model/reasons.ts';
import { hostOf } from '../../util/url-parts.ts';
import { MadeUp } from './made-up.ts';
import { harvest, hopsOf, outcomeOf, readSight, type Seen } from './reading.ts';
import { renderedFacts } from './rendered.ts';
import type { Errand, Sight, Stage } from './sight.ts';
import { visit } from './visit.ts';

const FOR_EACH_HOST = 5;
const RENEWED_MS = 60 * 60 * 1000;
/** Bot checks take their time, on purpose. */
const CHECK_MS = 8000;
const DEAD: readonly Reason[] = ['not-found', 'parked'];
const ASKS_FOR_PROOF =
  /captcha|(?:you|re) (?:are )?(?:a |not a )?(?:human|robot|bot)\b|checking your browser|just a moment|access denied|security check|unusual traffic/i;

function isInDoubt({ outcome, answer }: Probed): boolean {
  if (outcome.seenInBrowser || hasTrait(outcome.reason, 'local')) return false;
  // A host that names a time to come back is taken at its word.
  if (outcome.reason === 'rate-limited' && (!answer || answer.headers['retry-after'])) return false;
  return outcome.doubtful === true || ['blocked', 'unverified'].includes(verdictOf(outcome.reason));
}

/** A check of a make that we do not know, which answers 200. */
const asksForProof = (page: Page): boolean =>
  page.outline.text.length < 300 && ASKS_FOR_PROOF.test(`${page.title ?? ''} ${page.outline.text}`);

function isHeldUp(sight: Sight, seen: Seen | undefined): boolean {
  if (!seen || seen.cause) return !seen?.cause || !DEAD.includes(seen.cause.reason);
  // A page that never came into view may be one more bot check.
  if (!seen.page) return !sight.isFile;
  return seen.passing === true || sight.views[0]?.blank === true || asksForProof(seen.page);
}

export class SecondOpinion {
  readonly #stage: Stage;
  readonly #next: Prober;
  #madeUp: MadeUp;
  #given = new Map<string, number>();
  #since = performance.now();

  constructor(stage: Stage, next: Prober) {
    this.#stage = stage;
    this.#next = next;
    this.#madeUp = new MadeUp(stage);
  }

  async probe(job: ProbeJob): Promise<Probed> {
    if (job.isGuess || job.needs(job.url) === 'bytes') return this.#next(job);
    const probed = await this.#next({ ...job, keepsAnswer: true });
    if (!isInDoubt(probed) || this.#stage.engine.network.stopped) return probed;
    if (!this.#takeTurn(hostOf(finalUrlOf(job.url, probed.outcome)))) {
      this.#stage.engine.trace?.(job.url, `The browser has already opened ${FOR_EACH_HOST} links of this host.`);
      return probed;
    }
    job.releaseSlot();
    let errand = this.#errand(job, false);
    let sight = await visit(this.#stage, errand);
    // Chromium knows nothing of --ca-file or NODE_EXTRA_CA_CERTS. The crawl's client does, and verifies in its place.
    if (sight.error === 'net::ERR_CERT_AUTHORITY_INVALID') {
      errand = this.#errand(job, true);
      sight = await visit(this.#stage, errand);
    }
    return this.#weigh(errand, sight, probed);
  }

  #errand(job: ProbeJob, relayed: boolean): Errand {
    const waitsSince = new Map<string, number>();
    const mayPass = (sight: Sight): boolean => {
      const canMove = /<script|http-equiv="refresh"/i.test(sight.views[0]?.html ?? '') || sight.head?.headers.refresh;
      if (!canMove || !isHeldUp(sight, readSight(sight, job))) return false;
      if (!waitsSince.has(sight.url)) waitsSince.set(sight.url, performance.now());
      return performance.now() - (waitsSince.get(sight.url) as number) < CHECK_MS;
    };
    return { purpose: 'opinion', job, url: job.url, relayed, mayPass };
  }

  #takeTurn(host: string): boolean {
    if (performance.now() - this.#since > RENEWED_MS) {
      [this.#given, this.#madeUp, this.#since] = [new Map(), new MadeUp(this.#stage), performance.now()];
    }
    const given = this.#given.get(host) ?? 0;
    this.#given.set(host, given + 1);
    return given < FOR_EACH_HOST;
  }

  async #weigh(errand: Errand, sight: Sight, probed: Probed): Promise<Probed> {
    const { job } = errand;
    const { network, scope, identity } = this.#stage.engine;
    if (sight.failure || (!sight.head && (network.stopped ?? network.overBudget))) return probed;
    const seen = readSight(sight, job);
    const redirects = hopsOf(job.url, sight);
    const final = redirects.at(-1)?.to ?? job.url;
    const outcome = outcomeOf(sight, redirects, seen ?? {}, seen?.cause);
    const endsAtSignIn = !isSignInUrl(job.url) && (outcome.asksPassword || isSignInUrl(final) || final.includes('/authwall'));
    if (!seen || isHeldUp(sight, seen) || endsAtSignIn) return unchanged(probed, sight);
    if (seen.cause) return { outcome: { ...outcome, evidence: `A browser opened it. ${seen.cause.evidence}` } };

    const { page, suspicion } = seen;
    if (page && suspicion && (suspicion.sure || (await this.#madeUp.showsSame(errand, page)))) {
      if (sight.shortfall || sight.deprived) return unchanged(probed, sight);
      return { outcome: { ...outcome, reason: suspicion.reason, evidence: suspicion.evidence } };
    }
    // These answer 200 for made-up addresses too.
    if (blockerOf(final)?.fakesNotFound && !job.internal) return unchanged(probed, sight);
    const works: Outcome = { ...outcome, evidence: 'A browser opened it, and it works.' };
    // What was read of it, rendered or not, still holds.
    if (probed.outcome.doubtful && final === finalUrlOf(job.url, probed.outcome))
      return { ...probed, outcome: { ...works, notes: probed.outcome.notes } };
    if (job.isStart) for (const hop of redirects) identity.followStart(hop.url, hop.to);
    const isOwn = (url: string): boolean => Boolean(this.#stage.settings.render) && scope.has(url);
    return harvest(job, works, sight, () => renderedFacts(sight, undefined, isOwn, job.isStart));
  }
}

function unchanged(probed: Probed, sight: Sight): Probed {
  const { outcome } = probed;
  if (outcome.reason === 'ok') return probed;
  const evidence = `${outcome.evidence} ${sight.head || sight.turnedBack ? 'A browser got no further.' : 'A browser got no answer.'}`;
  return { ...probed, outcome: { ...outcome, evidence, seenInBrowser: true } };
}
