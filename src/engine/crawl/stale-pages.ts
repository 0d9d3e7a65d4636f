// A stored page may be days older than the check of one of its links, and its owner may have deleted both the link and its target
// since. So a fault that rests on a stored page is reported only once that page has been asked for again.
import { type Cause, unanswered } from '../../model/outcome.ts';
import { hasTrait, verdictOf } from '../../model/reasons.ts';
import { hasAnchor } from '../extract/fragments.ts';
import type { Probed, ProbeJob, Prober } from '../probe/job.ts';
import type { Graph } from './graph.ts';
import type { Link } from './link.ts';

/** A stored link that was checked this soon after its page was read is as sure as in a fresh check. */
const SAME_VISIT_MS = 60_000;
const NO_LONGER_LINKED: Cause = { reason: 'ignored', evidence: 'No page links to it any more.' };

export interface Rereader {
  jobFor(page: Link): ProbeJob;
  /** Puts what the page holds now in place of what was stored. */
  replace(page: Link, probed: Probed): void;
}

export class StalePages {
  /** Set by the crawl. */
  rereader: Rereader | undefined;
  readonly #graph: Graph;
  /** By masked URL, the pages whose links came from the store, and when they were requested. */
  readonly #stored = new Map<string, { page: Link; at: number; again?: Promise<Cause | undefined> }>();
  readonly #mask: (text: string) => string;

  constructor(graph: Graph, mask: (text: string) => string) {
    this.#graph = graph;
    this.#mask = mask;
  }

  wrap(next: Prober): Prober {
    return async (job) => {
      let probed = await next(job);
      const link = this.#graph.get(job.url);
      if (!link) return probed;
      if (this.#lacksFragment(link, probed)) {
        const again = await next({ ...job, isStale: true });
        if (verdictOf(again.outcome.reason) !== 'skipped') probed = again;
      }
      const { outcome, facts, rememberedAt } = probed;
      if (facts && rememberedAt && !outcome.redirects.length)
        this.#stored.set(this.#mask(link.url), { page: link, at: rememberedAt });
      if (!this.#stored.size || verdictOf(outcome.reason) !== 'broken' || link.given) return probed;
      const instead = await this.#confirmPlaces(
        link,
        rememberedAt ? rememberedAt - SAME_VISIT_MS : Number.POSITIVE_INFINITY,
        job,
        next,
      );
      return instead ? { outcome: unanswered(instead) } : probed;
    };
  }

  /** Whether its stored anchors lack one that a page which was read later links to. */
  #lacksFragment(link: Link, { anchors, rememberedAt, outcome }: Probed): boolean {
    if (!anchors || !rememberedAt || outcome.redirects.length) return false;
    return (this.#graph.makePlaces(link) ?? []).some(
      ({ page, missingFragment }) =>
        missingFragment && !this.#isOlder(page, rememberedAt + 1) && !hasAnchor(anchors, missingFragment),
    );
  }

  #isOlder(page: string, time: number): boolean {
    return (this.#stored.get(page)?.at ?? Number.POSITIVE_INFINITY) < time;
  }

  /** Asks for its pages until one is seen to hold it. Resolves to why it is not to be reported, if none does or a stop came first. */
  async #confirmPlaces(link: Link, checkedAt: number, job: ProbeJob, next: Prober): Promise<Cause | undefined> {
    while (this.#graph.makePlaces(link)?.every(({ page }) => this.#isOlder(page, checkedAt))) {
      job.releaseSlot();
      const stop = await this.#reread(link.places?.[0]?.page as string, next);
      if (stop) return stop;
      if (!link.reported) return NO_LONGER_LINKED;
    }
    return undefined;
  }

  #reread(label: string, next: Prober): Promise<Cause | undefined> {
    const stored = this.#stored.get(label) as { page: Link; again?: Promise<Cause | undefined> };
    const { jobFor, replace } = this.rereader as Rereader;
    stored.again ??= next({ ...jobFor(stored.page), isStale: true, share: () => undefined }).then((probed) => {
      const { reason, evidence = '', redirects } = probed.outcome;
      if (hasTrait(reason, 'stop')) return { reason, evidence };
      this.#stored.delete(label);
      // A page that cannot be read just now keeps its links.
      const isKnown = probed.facts !== undefined || hasTrait(reason, 'missing') || redirects.length > 0;
      if (isKnown && !probed.unchanged) replace(stored.page, probed);
      return undefined;
    });
    return stored.again;
  }
}
