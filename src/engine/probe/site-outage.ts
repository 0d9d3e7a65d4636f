// Tells the site being away, as during a deploy, from its links being broken. A failure of an own link is held back until
// the site is seen to be up. If it is not, the crawl waits for it and asks for those links again.

import { type Cause, finalUrlOf, unanswered } from '../../model/outcome.ts';
import { hasTrait, verdictOf } from '../../model/reasons.ts';
import { hostOf } from '../../util/url-parts.ts';
import { mayBeMaintenancePage, mayBeMaintenanceUrl } from '../verdict/maintenance.ts';
import type { ProbeContext } from './context.ts';
import type { Probed, ProbeJob, Prober } from './job.ts';

/** Failures with no working page between them. The figure doubles while the site turns out to be up. */
const CLUSTER = { least: 3, most: 100 };
/** A crawl of fewer pages is over too soon for a deploy to fall into it, so a missing page or two need no control. */
const SMALL_SITE = 10;
const LONGEST_HOLD_MS = 1000;
/** The site is waited for three times as long as an answer, and asked this many times meanwhile. */
const WAIT = { timeouts: 3, polls: 30 };
/** A link that takes the site down each time that it is requested must not keep the run from ending. */
const MOST_ATTEMPTS = 3;

const SITE_DOWN: Cause = { reason: 'site-down', evidence: 'The site stopped answering before this link could be judged.' };

interface Held {
  job: ProbeJob;
  isMissing: boolean;
  /** When it failed, by the count of probes that had started. */
  at: number;
  release(): void;
}

function looksAway(url: string, { outcome, facts }: Probed): boolean {
  const { reason, status, redirects } = outcome;
  if (reason === 'rate-limited') return status === 503;
  if (redirects.length && mayBeMaintenanceUrl(finalUrlOf(url, outcome))) return true;
  return reason === 'ok' ? mayBeMaintenancePage(facts) : hasTrait(reason, 'outage');
}

/** Watches one host of the site. */
class SiteWatch {
  readonly #next: Prober;
  readonly #context: ProbeContext;
  readonly #host: string;
  /** Pages that worked: the first, and the latest two. */
  readonly #controls: ProbeJob[] = [];
  #held: Held[] = [];
  #cluster = CLUSTER.least;
  #timer: NodeJS.Timeout | undefined;
  #verifying = false;
  /** Resolves when the site is back, or has been given up. */
  #paused: Promise<void> | undefined;
  #isDown = false;
  /** The latest refusal was a 503, which says that the host is away, and not a 429. */
  #asksForPause = false;
  #started = 0;
  #pages = 0;
  /** Goes up at the start and the end of each outage. */
  #epoch = 0;

  constructor(next: Prober, context: ProbeContext, host: string) {
    this.#next = next;
    this.#context = context;
    this.#host = host;
  }

  async probe(job: ProbeJob): Promise<Probed> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      if (this.#paused) await this.#paused;
      if (this.#isDown) break;
      const [epoch, at] = [this.#epoch, this.#started++];
      const probed = await this.#next(job);
      const { outcome } = probed;
      const isSuspect = this.#isSuspect(job, probed);
      if (!isSuspect) this.#passed(job, probed, at);
      else if (epoch === this.#epoch) await this.#hold(job, probed);
      // A redirect that was given during an outage may have been the outage's.
      const isStale = epoch !== this.#epoch && (isSuspect || outcome.redirects.length > 0 || outcome.reason !== 'ok');
      if (!isStale) return probed;
      this.#context.trace?.(job.url, 'The site was away, so this answer does not count.');
    }
    return { outcome: unanswered(this.#context.network.stopped ?? SITE_DOWN) };
  }

  #isSuspect(job: ProbeJob, probed: Probed): boolean {
    const { outcome } = probed;
    if (!this.#controls.length || job.isStart || hostOf(finalUrlOf(job.url, outcome)) !== this.#host) return false;
    if (outcome.reason === 'rate-limited' && outcome.status !== null) this.#asksForPause = outcome.status === 503;
    // A site need not have a robots.txt or a sitemap.
    if (job.isGuess && (outcome.status === null ? outcome.reason === 'rate-limited' : outcome.status < 500)) return false;
    // Once a host is given up for its 503s, its other links are refused without a request.
    const isRefusedHere = outcome.reason === 'rate-limited' && outcome.status === null;
    return isRefusedHere ? this.#asksForPause : looksAway(job.url, probed);
  }

  #passed(job: ProbeJob, probed: Probed, at: number): void {
    const { outcome, facts } = probed;
    // Files may come from another server than pages, so only a page shows that the site is up.
    const url = finalUrlOf(job.url, outcome);
    if (outcome.reason === 'ok' && facts?.type === 'page' && hostOf(url) === this.#host && !looksAway(url, probed)) {
      this.#pages++;
      if (this.#controls.push(url === job.url ? job : { ...job, url }) > 3) this.#controls.splice(1, 1);
      if (this.#held.length < CLUSTER.least) this.#release((held) => held.at <= at);
    }
    if (this.#held.length) this.#verifyWhenIdle();
  }

  #hold(job: ProbeJob, { outcome }: Probed): Promise<void> {
    const isMissing = outcome.reason === 'not-found' || outcome.reason === 'soft-404';
    return new Promise((release) => {
      this.#held.push({ job, isMissing, at: this.#started, release });
      job.releaseSlot();
      this.#schedule();
    });
  }

  #release(test: (held: Held) => boolean): void {
    if (!this.#held.length) return;
    for (const held of this.#held.filter(test)) held.release();
    this.#held = this.#held.filter((held) => !test(held));
    if (!this.#held.length) this.#cancelTimer();
  }

  #cancelTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #schedule(): void {
    if (!this.#held.length) return;
    if (this.#held.length >= this.#cluster) return void this.#verify();
    this.#timer ??= setTimeout(() => void this.#verify(), LONGEST_HOLD_MS);
    this.#verifyWhenIdle();
  }

  /** With no request under way, no other page will show that the site is up. */
  #verifyWhenIdle(): void {
    const queue = this.#context.network.queueOf(this.#host);
    setImmediate(() => !queue.active && !queue.waiters.length && void this.#verify());
  }

  async #verify(): Promise<void> {
    this.#cancelTimer();
    if (this.#verifying || !this.#held.length) return;
    this.#verifying = true;
    const batch = this.#held.splice(0);
    const isCluster = batch.length >= CLUSTER.least;
    try {
      if (!isCluster && this.#pages < SMALL_SITE && batch.every(({ isMissing }) => isMissing)) return;
      if (await this.#isAway(isCluster)) await this.#pause();
      // An outage may have ended before the control was asked.
      else if (isCluster && (await this.#works((batch[0] as Held).job))) this.#epoch++;
      else if (isCluster) this.#cluster = Math.min(this.#cluster * 2, CLUSTER.most);
    } finally {
      this.#verifying = false;
      for (const held of batch) held.release();
      this.#schedule();
    }
  }

  /** One page may be gone since it worked, so two have to fail. A CDN may keep the start page, so a cluster asks later ones. */
  async #isAway(isCluster: boolean): Promise<boolean> {
    for (const control of (isCluster ? this.#controls.toReversed() : this.#controls).slice(0, 2)) {
      if ((await this.#works(control)) !== false) return false;
    }
    return true;
  }

  async #pause(): Promise<void> {
    this.#epoch++;
    this.#paused = this.#waitForSite();
    await this.#paused;
    this.#paused = undefined;
    this.#epoch++;
    this.#cluster = CLUSTER.least;
    this.#release(() => true);
  }

  async #waitForSite(): Promise<void> {
    const { network, timeoutMs } = this.#context;
    const waitMs = timeoutMs * WAIT.timeouts;
    const deadline = performance.now() + waitMs;
    do {
      await network.sleep(waitMs / WAIT.polls);
      if (!(await this.#isAway(true))) return;
    } while (performance.now() < deadline);
    this.#isDown = true;
  }

  /** Undefined when the answer says neither, as when the run has stopped. */
  async #works(job: ProbeJob): Promise<boolean | undefined> {
    // WordPress asks for a pause of ten minutes during an update that takes seconds.
    if (this.#asksForPause) this.#context.network.queueOf(this.#host).throttle.resume();
    const once: ProbeJob = {
      ...job,
      isStart: false,
      isGuess: true,
      needs: () => 'links',
      share: () => undefined,
      releaseSlot: () => {},
    };
    const probed = await this.#next(once);
    const { reason } = probed.outcome;
    if (looksAway(job.url, probed) || reason === 'forbidden' || (reason === 'rate-limited' && this.#asksForPause)) return false;
    return verdictOf(reason) === 'ok' ? true : undefined;
  }
}

/** Watches each of the site's hosts. */
export function withSiteWatch(next: Prober, context: ProbeContext): Prober {
  const watches = new Map<string, SiteWatch>();
  return (job) => {
    if (!job.internal || context.filter.fileOf(job.url) !== undefined) return next(job);
    const host = hostOf(job.url);
    if (!watches.has(host)) watches.set(host, new SiteWatch(next, context, host));
    return (watches.get(host) as SiteWatch).probe(job);
  };
}
