// Tells an outage of the site, as during a deploy, from broken links. The failure of an own link is held back until the
// site is seen to be up. If it is down, the crawl waits for it and requests those links again.

import { type Cause, finalUrlOf, unanswered } from '../../model/outcome.ts';
import { hasTrait } from '../../model/reasons.ts';
import { hostOf, withoutWww } from '../../util/url-parts.ts';
import { mayBeMaintenanceUrl } from '../verdict/maintenance.ts';
import type { ProbeContext } from './context.ts';
import type { Probed, ProbeJob, Prober } from './job.ts';
import { SiteControls } from './site-controls.ts';

/** Failures with no working page between them. The figure doubles while the site turns out to be up. */
const CLUSTER = { least: 3, most: 100 };
/** Concurrent requests fail together. The crawl's next few may show that the site is up, which saves requesting a page twice. */
const MORE_FAILURES = 12;
const LONGEST_HOLD_MS = 1000;
/** The site is waited for three times as long as an answer, and asked this many times meanwhile. */
const WAIT = { timeouts: 3, polls: 30 };
/** A link that takes the site down each time that it is requested must not keep the run from ending. */
const MOST_ATTEMPTS = 3;

const SITE_DOWN: Cause = { reason: 'site-down', evidence: 'The site stopped answering before this link could be judged.' };

interface HeldFailure {
  job: ProbeJob;
  /** A 404 or a 403, which every site has a few of. */
  isOrdinary: boolean;
  /** Only a browser saw the failure, so a plain request for it shows nothing. */
  needsBrowser: boolean;
  /** When it failed, by the count of probes that had started. */
  at: number;
  release(): void;
}

/** Watches one host of the site. */
class SiteWatch {
  /** The watch of the same host with or without www. */
  twin: SiteWatch | undefined;
  readonly own: SiteControls;
  readonly #next: Prober;
  readonly #context: ProbeContext;
  #held: HeldFailure[] = [];
  #cluster = CLUSTER.least;
  #timer: NodeJS.Timeout | undefined;
  #verifying = false;
  /** Resolves when the site is back, or has been given up. */
  #paused: Promise<void> | undefined;
  /** After a wait in vain. A site that still answers 403 is up and has shut the checker out, so its answers count. */
  #gaveUp: 'down' | 'forbidden' | undefined;
  #started = 0;
  /** When the latest page that worked was requested, by the count of probes that had started. */
  #workedAt = -1;
  /** Goes up whenever the failures so far are in doubt, so that they are requested again. */
  #epoch = 0;

  constructor(next: Prober, context: ProbeContext, host: string) {
    this.#next = next;
    this.#context = context;
    this.own = new SiteControls(next, host, context.network.queueOf(host));
  }

  async probe(job: ProbeJob): Promise<Probed> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      if (this.#paused) await this.#paused;
      if (this.#gaveUp === 'down') break;
      const [epoch, at] = [this.#epoch, this.#started++];
      const probed = await this.#next(job);
      const { outcome } = probed;
      const isSuspect = this.#isSuspect(job, probed);
      if (!isSuspect) this.#passed(job, probed, at);
      else if (epoch === this.#epoch) await this.#hold(job, probed);
      // A redirect during an outage may have been caused by it.
      const isStale = epoch !== this.#epoch && (isSuspect || outcome.redirects.length > 0 || outcome.reason !== 'ok');
      if (!isStale) return probed;
      this.#context.trace?.(job.url, 'The site was away, so this answer does not count.');
    }
    return { outcome: unanswered(this.#context.network.stopped ?? SITE_DOWN) };
  }

  /** A host that only redirects to its twin has no pages of its own. */
  get #controls(): SiteControls {
    return this.own.isEmpty && this.twin ? this.twin.own : this.own;
  }

  #isSuspect(job: ProbeJob, probed: Probed): boolean {
    const { outcome } = probed;
    const controls = this.#controls;
    if (controls.isEmpty || this.#gaveUp === 'forbidden') return false;
    if (probed.lostResource) return true;
    const finalUrl = finalUrlOf(job.url, outcome);
    if (outcome.redirects.length && !this.#context.scope.has(finalUrl)) return mayBeMaintenanceUrl(finalUrl);
    if (outcome.reason === 'rate-limited' && outcome.status !== null) controls.answers503 = outcome.status === 503;
    // A site need not have a robots.txt or a sitemap.
    if (job.isGuess && (outcome.status === null ? outcome.reason === 'rate-limited' : outcome.status < 500)) return false;
    // Once a host is given up for its 503s, its other links are refused without a request.
    const isRefusedHere = outcome.reason === 'rate-limited' && outcome.status === null;
    return isRefusedHere ? controls.answers503 : controls.looksDown(job.url, probed);
  }

  #passed(job: ProbeJob, probed: Probed, at: number): void {
    const showsSiteIsUp = this.own.add(job, probed);
    if (showsSiteIsUp && this.#held.length < CLUSTER.least) this.#release((held) => held.at <= at);
    if (showsSiteIsUp && !probed.outcome.cached) this.#workedAt = Math.max(this.#workedAt, at);
    this.#schedule();
  }

  #hasWorkedSince(failures: readonly HeldFailure[]): boolean {
    return failures.every(({ at }) => at <= this.#workedAt);
  }

  #hold(job: ProbeJob, { outcome, lostResource }: Probed): Promise<void> {
    return new Promise((release) => {
      const isOrdinary = hasTrait(outcome.reason, 'missing') || outcome.reason === 'forbidden';
      const needsBrowser = lostResource === true || outcome.seenInBrowser === true;
      this.#held.push({ job, isOrdinary, needsBrowser, at: this.#started, release });
      job.releaseSlot();
      this.#schedule();
    });
  }

  #release(test: (held: HeldFailure) => boolean): void {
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
    const enough = this.#cluster + (this.#hasWorkedSince(this.#held) ? 0 : MORE_FAILURES);
    if (this.#held.length >= enough) return void this.#verify();
    this.#timer ??= setTimeout(() => void this.#verify(), LONGEST_HOLD_MS);
    this.#verifyWhenIdle();
  }

  /** With no request under way, no other page will show that the site is up. */
  #verifyWhenIdle(): void {
    const { queue } = this.own;
    setImmediate(() => queue.isIdle && void this.#verify());
  }

  async #verify(): Promise<void> {
    this.#cancelTimer();
    if (this.#verifying || !this.#held.length) return;
    this.#verifying = true;
    const failures = this.#held.splice(0);
    try {
      await this.#confirm(failures);
    } finally {
      this.#verifying = false;
      for (const held of failures) held.release();
      this.#schedule();
    }
  }

  async #confirm(failures: readonly HeldFailure[]): Promise<void> {
    const controls = this.#controls;
    const isCluster = failures.length >= CLUSTER.least;
    if (!isCluster && controls.isBriefCrawl && failures.every(({ isOrdinary }) => isOrdinary)) return;
    if (!this.#hasWorkedSince(failures) && (await controls.ask(isCluster)) === 'down') return this.#pause();
    if (!isCluster) return;
    // An outage may have ended before the control was asked. If the run has been stopped, nothing was confirmed.
    const failed = failures.find(({ needsBrowser }) => !needsBrowser);
    const again = failed && (await controls.request(failed.job));
    const { stopped, overBudget } = this.#context.network;
    if (again === 'up' || (again === 'unknown' && (stopped ?? overBudget))) this.#epoch++;
    else this.#cluster = Math.min(this.#cluster * 2, CLUSTER.most);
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
      if ((await this.#controls.ask(true)) !== 'down') return;
    } while (performance.now() < deadline);
    this.#gaveUp = this.#controls.forbids ? 'forbidden' : 'down';
  }
}

export function withSiteWatch(next: Prober, context: ProbeContext): Prober {
  const watches = new Map<string, SiteWatch>();
  const create = (host: string): SiteWatch => {
    const watch = new SiteWatch(next, context, host);
    watch.twin = watches.get(host.startsWith('www.') ? withoutWww(host) : `www.${host}`);
    if (watch.twin) watch.twin.twin = watch;
    watches.set(host, watch);
    return watch;
  };
  const watchOf = (url: string): SiteWatch => watches.get(hostOf(url)) ?? create(hostOf(url));
  return (job) => {
    if (!job.internal || context.filter.fileOf(job.url) !== undefined) return next(job);
    if (!job.isStart) return watchOf(job.url).probe(job);
    // The start page is the first control of the host where its redirects end.
    return next(job).then((probed) => {
      watchOf(finalUrlOf(job.url, probed.outcome)).own.add(job, probed);
      return probed;
    });
  };
}
