// Applies the crawl's rules and the user's credentials to the requests of one visit.
import type { Cause } from '../../model/outcome.ts';
import { matcher } from '../../model/settings/patterns.ts';
import { hostOf, originOf } from '../../util/url-parts.ts';
import { type Admission, admit } from './admission.ts';
import type { PageRequest, RequestHeaders } from './request.ts';
import type { BrowserRun, PageTask } from './task.ts';

const MOST_REQUESTS = 2000;
const MOST_MEGABYTES = 128;
const OVER_LIMIT: Cause = {
  reason: 'over-limit',
  evidence: `A page may make ${MOST_REQUESTS} requests and load ${MOST_MEGABYTES} MB.`,
};

const unlessEmpty = (fields: RequestHeaders | undefined): RequestHeaders | undefined =>
  fields && Object.keys(fields).length ? fields : undefined;

export class RequestPolicy {
  bytes = 0;
  readonly #run: BrowserRun;
  readonly #task: PageTask;
  readonly #allows: (url: string) => boolean;
  #pageUrl: string;
  /** A page of another origin has loaded, so later requests may come from it. */
  #leftOrigin = false;
  #requests = 0;

  constructor(run: BrowserRun, task: PageTask) {
    this.#run = run;
    this.#task = task;
    this.#allows = matcher(run.settings.allowActions);
    this.#pageUrl = task.url;
  }

  /** Why the page may load no more, if it may not. */
  get overLimit(): Cause | undefined {
    return this.#requests > MOST_REQUESTS || this.bytes > MOST_MEGABYTES * 2 ** 20 ? OVER_LIMIT : undefined;
  }

  navigatedTo(url: string): void {
    this.#pageUrl = url;
    this.#leftOrigin ||= originOf(url) !== originOf(this.#task.job.url);
  }

  /** A start page is rendered before the crawl's scope includes the origin that it redirected to. */
  isOwn(url: string): boolean {
    const { purpose, url: first } = this.#task;
    return this.#run.context.scope.has(url) || (purpose === 'render' && originOf(url) === originOf(first));
  }

  async admission(request: PageRequest): Promise<Admission> {
    const { settings, context } = this.#run;
    const { purpose, job, url: first } = this.#task;
    const { url, role } = request;
    const own = this.isOwn(url);
    // --no-external must not block the scripts and data that a page is built from.
    const internal = own || (role !== 'page' && !settings.offline);
    const admission = admit(request, {
      purpose,
      signedIn: [first, url].some((each) => unlessEmpty(context.identity.credentials(each, true))),
      crossSite: purpose === 'opinion' && own && !(job.internal && request.inMainFrame && !this.#leftOrigin),
      staysOnHost: hostOf(url) === hostOf(this.#pageUrl),
      allowed: this.#allows(url),
      skipReason: (kind) => context.filter.skipReason(url, kind, internal),
    });
    if (admission.type !== 'send') return admission;
    this.#requests++;
    if (this.overLimit) return { type: 'skipped', cause: this.overLimit };
    const cause = settings.robots ? await job.skipReason(url) : undefined;
    return cause?.reason === 'robots' ? { type: 'skipped', cause } : admission;
  }

  /** A second opinion may run another site's page or frame, whose requests get no credentials. */
  credentials({ url, role, inMainFrame }: PageRequest): RequestHeaders | undefined {
    const { purpose, job } = this.#task;
    if (purpose === 'opinion' && (this.#leftOrigin || !inMainFrame || originOf(url) !== originOf(job.url))) return undefined;
    return unlessEmpty(this.#run.context.identity.credentials(url, role === 'page' && job.needs(url) !== undefined));
  }
}
