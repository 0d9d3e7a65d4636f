// The controls of one host: pages that worked, and are requested again to see whether the site is up.
import { finalUrlOf } from '../../model/outcome.ts';
import { hasTrait, verdictOf } from '../../model/reasons.ts';
import { hostOf } from '../../util/url-parts.ts';
import type { HostQueue } from '../net/pace.ts';
import { hasMaintenanceTitle, mayBeMaintenanceUrl } from '../verdict/maintenance.ts';
import type { Probed, ProbeJob, Prober } from './job.ts';

/** A crawl this small and short is unlikely to have met a deploy. */
const BRIEF_CRAWL = { pages: 10, ms: 1000 };

export type SiteState = 'up' | 'down' | 'unknown';

export class SiteControls {
  /** The host's latest rate limit was a 503, which may be an outage, and not a 429. */
  answers503 = false;
  /** The latest control was refused with a 403, as by an empty web root or by a firewall. */
  forbids = false;
  readonly queue: HostQueue;
  readonly #next: Prober;
  readonly #host: string;
  /** The first page that worked, and the latest two. */
  readonly #jobs: ProbeJob[] = [];
  #pages = 0;
  #firstPageAt = 0;
  /** The start page has such a title, as a maintenance firm's does, so it is no sign of an outage. */
  #ignoresTitles = false;

  constructor(next: Prober, host: string, queue: HostQueue) {
    this.#next = next;
    this.#host = host;
    this.queue = queue;
  }

  get isEmpty(): boolean {
    return this.#pages === 0;
  }

  get isBriefCrawl(): boolean {
    return this.#pages < BRIEF_CRAWL.pages && performance.now() - this.#firstPageAt < BRIEF_CRAWL.ms;
  }

  /** Whether a site that is down might have answered so. */
  looksDown(url: string, { outcome, facts }: Probed): boolean {
    const { reason, status, redirects } = outcome;
    if (reason === 'rate-limited') return status === 503;
    if (reason === 'forbidden') return status === 403;
    if (redirects.length && mayBeMaintenanceUrl(finalUrlOf(url, outcome))) return true;
    if (reason !== 'ok') return hasTrait(reason, 'outage');
    return facts?.placeholder === 'notice' || (!this.#ignoresTitles && hasMaintenanceTitle(facts));
  }

  /** Keeps it if it is a working page of this host. A file would not do, since another server may serve those. */
  add(job: ProbeJob, probed: Probed): boolean {
    const { outcome, facts } = probed;
    const url = finalUrlOf(job.url, outcome);
    if (job.isStart) this.#ignoresTitles ||= hasMaintenanceTitle(facts);
    if (outcome.reason !== 'ok' || facts?.type !== 'page' || hostOf(url) !== this.#host || this.looksDown(url, probed))
      return false;
    if (!this.#pages++) this.#firstPageAt = performance.now();
    if (this.#jobs.push(url === job.url ? job : { ...job, url }) > 3) this.#jobs.splice(1, 1);
    return true;
  }

  /** One page may be gone since it worked, so two have to fail. `latest` avoids the start page, which a CDN may have cached. */
  async ask(latest: boolean): Promise<SiteState> {
    for (const job of (latest ? this.#jobs.toReversed() : this.#jobs).slice(0, 2)) {
      const state = await this.request(job);
      if (state !== 'down') return state;
    }
    return 'down';
  }

  /** Requests a URL once more, with no retry and no shared answer. */
  async request(job: ProbeJob): Promise<SiteState> {
    // WordPress asks for a pause of ten minutes during an update that takes seconds.
    if (this.answers503) this.queue.throttle.resume();
    const probed = await this.#next({
      ...job,
      isStart: false,
      isGuess: true,
      isControl: true,
      needs: () => 'links',
      share: () => undefined,
      releaseSlot: () => {},
    });
    const { reason } = probed.outcome;
    this.forbids = reason === 'forbidden';
    if (this.looksDown(job.url, probed) || this.forbids || (reason === 'rate-limited' && this.answers503)) return 'down';
    return verdictOf(reason) === 'ok' ? 'up' : 'unknown';
  }
}
