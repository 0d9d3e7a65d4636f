// Puts the crawl's rules and the user's credentials to the requests of one visit.
import type { Cause } from '../../model/outcome.ts';
import { matcher } from '../../model/settings/patterns.ts';
import { hostOf, originOf } from '../../util/url-parts.ts';
import { type Admission, admit } from './admission.ts';
import type { Fields, PageRequest } from './request.ts';
import type { Errand, Stage } from './sight.ts';

const MOST_REQUESTS = 2000;
const MOST_MEGABYTES = 128;
const TOO_MUCH: Cause = {
  reason: 'over-limit',
  evidence: `A page may make ${MOST_REQUESTS} requests and load ${MOST_MEGABYTES} MB.`,
};

const unlessEmpty = (fields: Fields | undefined): Fields | undefined =>
  fields && Object.keys(fields).length ? fields : undefined;

export class Guard {
  bytes = 0;
  readonly #stage: Stage;
  readonly #errand: Errand;
  readonly #allows: (url: string) => boolean;
  #pageUrl: string;
  /** Another origin's page has been loaded, so what follows may be its doing. */
  #leftOrigin = false;
  #requests = 0;

  constructor(stage: Stage, errand: Errand) {
    this.#stage = stage;
    this.#errand = errand;
    this.#allows = matcher(stage.settings.allowActions);
    this.#pageUrl = errand.url;
  }

  /** Why the page may load no more, if it may not. */
  get overLimit(): Cause | undefined {
    return this.#requests > MOST_REQUESTS || this.bytes > MOST_MEGABYTES * 2 ** 20 ? TOO_MUCH : undefined;
  }

  goesTo(url: string): void {
    this.#pageUrl = url;
    this.#leftOrigin ||= originOf(url) !== originOf(this.#errand.job.url);
  }

  /** A start page is rendered before the site is known to be where it landed. */
  isOwn(url: string): boolean {
    const { purpose, url: first } = this.#errand;
    return this.#stage.engine.scope.has(url) || (purpose === 'render' && originOf(url) === originOf(first));
  }

  async admission(asked: PageRequest): Promise<Admission> {
    const { settings, engine } = this.#stage;
    const { purpose, job, url: first } = this.#errand;
    const { url, role } = asked;
    const own = this.isOwn(url);
    // Leaving other sites' links unchecked must not keep a page from the scripts and data that it is built of.
    const internal = own || (role !== 'page' && !settings.offline);
    const admission = admit(asked, {
      purpose,
      signedIn: [first, url].some((each) => unlessEmpty(engine.identity.credentials(each, true))),
      intrudes: purpose === 'opinion' && own && !(job.internal && asked.inMainFrame && !this.#leftOrigin),
      staysOnHost: hostOf(url) === hostOf(this.#pageUrl),
      allowed: this.#allows(url),
      bar: (kind) => engine.filter.skipReason(url, kind, internal),
    });
    if (admission.type !== 'send') return admission;
    this.#requests++;
    if (this.overLimit) return { type: 'barred', cause: this.overLimit };
    const cause = settings.robots ? await job.skipReason(url) : undefined;
    return cause?.reason === 'robots' ? { type: 'barred', cause } : admission;
  }

  /** While rendering, only the site's own pages run. Otherwise a stranger's page or frame may be the one that asks. */
  credentials({ url, role, inMainFrame }: PageRequest): Fields | undefined {
    const { purpose, job } = this.#errand;
    if (purpose === 'opinion' && (this.#leftOrigin || !inMainFrame || originOf(url) !== originOf(job.url))) return undefined;
    return unlessEmpty(this.#stage.engine.identity.credentials(url, role === 'page' && job.needs(url) !== undefined));
  }
}
