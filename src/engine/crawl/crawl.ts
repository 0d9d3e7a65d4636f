// The crawl loop: check a link, read the page that it leads to, and queue that page's links.

import { type Cause, EMPTY_LIST, finalUrlOf, type Outcome, unanswered } from '../../model/outcome.ts';
import type { Kind } from '../../model/vocabulary.ts';
import type { Document } from '../extract/document.ts';
import { factsOf, type PageFacts } from '../extract/facts.ts';
import type { Probed } from '../probe/job.ts';
import { invalidCause } from '../verdict/slips.ts';
import { addReferences } from './add-references.ts';
import type { CrawlContext } from './context.ts';
import { Frontier } from './frontier.ts';
import { HeldLinks } from './held-links.ts';
import { Jobs } from './jobs.ts';
import { FOLLOWED, KIND_BIT, type Link } from './link.ts';
import { LinkFinder } from './link-finder.ts';
import { listingFacts, splitEntries } from './listings.ts';
import type { PendingPage } from './step-plan.ts';
import { Traps } from './traps.ts';

const OVER_LIMIT: Cause = { reason: 'over-limit', evidence: 'The limit on links was reached first.' };

/** The outcome of the last URL of a chain, taken by itself. */
const withoutRedirects = (outcome: Outcome): Outcome => ({ ...outcome, redirects: EMPTY_LIST, dropsFragment: undefined });

export class Crawl {
  readonly jobs: Jobs;
  readonly rewrite: (url: string) => string;
  readonly traps: Traps;
  readonly #context: CrawlContext;
  readonly #frontier: Frontier;
  readonly #finder: LinkFinder;
  readonly #held: HeldLinks;
  #idleWaiter: { resolve(): void; reject(error: unknown): void } | undefined;

  constructor(context: CrawlContext) {
    this.#context = context;
    this.rewrite = context.rewrite;
    this.traps = new Traps(new Date().getFullYear(), context.step?.slice?.traps);
    this.#held = new HeldLinks(context);
    this.#finder = new LinkFinder(context);
    this.#frontier = new Frontier(
      (host) => context.network.queueOf(host).window.size,
      (link, releaseSlot) => this.#start(link, releaseSlot),
      // A job that a limit cuts off is made again by the run that goes on, so many started at once could all be lost each time.
      () => !context.memory || this.jobs.hasRequestsForMore,
    );
    this.jobs = new Jobs(context, {
      finished: (link, probed, changed) => {
        this.record(link, probed);
        if (changed) this.#schedule(link);
      },
      slotReleased: () => this.#advance(),
      redirected: (from, to) => this.traps.redirected(from, to),
      failed: (error) => this.#idleWaiter?.reject(error),
    });
    if (context.stalePages)
      context.stalePages.rereader = {
        jobFor: (page) => this.jobs.jobFor(page),
        replace: (page, probed) => this.#replace(page, probed),
      };
  }

  markGiven(url: string, kind: Kind): Link {
    const link = this.#context.graph.getOrAdd(url);
    this.#context.recorder.markGiven(link);
    link.kinds |= KIND_BIT[kind];
    link.depth = 0;
    return link;
  }

  /** Adds a URL that the user named, to be checked by `run`. */
  add(url: string): void {
    this.#schedule(this.markGiven(url, 'link'));
  }

  /** Records a link's outcome, and adds the references of the document that it led to. */
  record(link: Link, { outcome, facts, anchors }: Probed, isStart = false): void {
    const { graph, recorder, rules, events } = this.#context;
    const places = !link.internal && events.onExternalLink && graph.makePlaces(link);
    if (places) {
      graph.maskPlaces(link);
      events.onExternalLink?.({ url: link.url, kind: link.kind, places });
    }
    recorder.settle(link, outcome, anchors);
    if (!facts) return;
    const page = outcome.redirects.length ? graph.getOrAdd(finalUrlOf(link.url, outcome)) : link;
    this.#emitPage(page, facts, isStart);
    const wasRead = page.readState === 'done' || page.readState === 'left-out';
    if (wasRead || (facts.type === 'page' && recorder.pages >= rules.plan.maxPages)) return;
    if (page.state !== 'running' && page.state !== 'settled') recorder.settle(page, withoutRedirects(outcome), anchors);
    page.depth = Math.min(page.depth, link.depth);
    this.#read(page, facts, isStart);
  }

  async addSitemap(url: string, sitemap: Document): Promise<void> {
    const { graph, step, mask } = this.#context;
    const link = graph.getOrAdd(url);
    const facts = factsOf(sitemap, url);
    link.readState = 'done';
    this.#emitPage(link, facts, false);
    if (step?.slice && facts.type === 'sitemap') {
      const { pages, others } = splitEntries(this.#context, link, facts);
      if (await step.slice.addListed(pages, mask(url))) step.read(link, facts);
      return this.#addReferences(link, { ...facts, references: others }, 0);
    }
    step?.read(link, facts);
    this.#addReferences(link, facts, 0);
  }

  /** A feed only tells the round which pages to read first. */
  async addFeed(url: string, feed: Document): Promise<void> {
    const { graph, step } = this.#context;
    const { pages } = splitEntries(this.#context, graph.getOrAdd(url), factsOf(feed, url));
    await step?.slice?.addListed(pages.map(({ listing: _, ...page }) => ({ ...page, depth: 1, isFromFeed: true })));
  }

  /** Whether the round has taken this sitemap's entries, and only needs those that it has missed. */
  skipsSitemap(url: string): boolean {
    const { step, mask } = this.#context;
    return step?.slice?.skippedSitemaps?.includes(mask(url)) === true;
  }

  /** Adds a page that an earlier step or a sitemap has left for this one. */
  addPending(page: PendingPage): void {
    const { graph, rules, recorder, step } = this.#context;
    const link = graph.getOrAdd(page.url);
    step?.give(link, page);
    // No page that links to it is read, and the report has to say if it is gone.
    if (step?.slice?.only) recorder.markGiven(link);
    if (page.listing) this.#addReferences(graph.getOrAdd(page.listing.sitemap), listingFacts(page.listing.reference), 0);
    else link.kinds |= KIND_BIT[page.kind];
    link.depth = Math.min(link.depth, page.depth);
    // A feed may list actions and views, so its entries are judged as the start page's links would be.
    if (page.isFromFeed) link.parent ??= step?.start;
    else link.listed = link.internal;
    if (!link.internal) rules.markLinkedFromSite(link);
    if (page.trail) this.traps.resume(link.url, page.trail);
    if (link.state === 'queued') this.#queue(link);
    else this.#schedule(link);
  }

  /** Checks every link found so far, and all that those lead to. */
  async run(): Promise<void> {
    this.#context.step?.startClock();
    do {
      await new Promise<void>((resolve, reject) => {
        this.#idleWaiter = { resolve, reject };
        this.#advance();
      });
    } while (this.#startBatch());
    const { network } = this.#context;
    const cause = network.stopped ?? network.overBudget ?? OVER_LIMIT;
    for (const link of this.#held.remaining()) this.#skip(link, cause);
  }

  #read(page: Link, facts: PageFacts, isStart: boolean): void {
    const { graph, recorder, variants, step } = this.#context;
    const turn = step?.turnOf(page, isStart) ?? 'now';
    if (turn !== 'earlier' && facts.type === 'page' && this.#mayBeVariant(page) && variants.leavesOut(page, facts)) {
      page.readState = 'left-out';
      return;
    }
    const trail = step && this.traps.trailOf(page.url);
    if (turn === 'later') step?.defer(page, facts, trail);
    if (turn !== 'now') return recorder.describe(page, facts);
    const { size } = graph;
    recorder.read(page, facts);
    this.#addReferences(page, facts, page.depth + (facts.type === 'page' ? 1 : 0));
    step?.read(page, facts, { isStart, trail, added: graph.size - size });
  }

  #replace(page: Link, { outcome, facts }: Probed): void {
    const { graph, mask } = this.#context;
    graph.dropPlacesOn(mask(page.url));
    if (facts && !outcome.redirects.length) this.#addReferences(page, facts, page.depth + (facts.type === 'page' ? 1 : 0));
  }

  #emitPage({ url, internal }: Link, facts: PageFacts, isStart: boolean): void {
    const { events, mask } = this.#context;
    events.onPage?.({ url, label: mask(url), internal: internal || isStart, isStart, facts });
  }

  #advance(): void {
    this.#frontier.startReady();
    if (this.jobs.idle) this.#idleWaiter?.resolve();
  }

  #startBatch(): boolean {
    if (this.#context.network.stopped) return false;
    const { toRead, toCheck } = this.#held.takeBatch();
    for (const link of toCheck) this.jobs.statusOnly.add(link);
    for (const link of [...toRead, ...toCheck]) this.#frontier.put(link);
    return toRead.length + toCheck.length > 0;
  }

  #addReferences(page: Link, facts: PageFacts, depth: number): void {
    const { changed, reranked, invalid, newPages } = addReferences(this.#context, this.#finder, page, facts, depth);
    if (facts.type === 'page') this.traps.observe(page.url, facts, newPages);
    if (facts.type === 'page' && page.internal) this.#context.variants.observe(page, facts, newPages);
    for (const link of invalid) this.#skip(link, this.#context.rules.filter.ignoreReason(link.url) ?? invalidCause(link.url));
    for (const link of reranked) this.#queue(link);
    for (const link of changed) this.#schedule(link);
  }

  /** Skips, holds or queues a link. Called when it is first found, and again when it is found as another kind. */
  #schedule(link: Link): void {
    const { rules, recorder } = this.#context;
    if (link.state === 'held') return this.#held.hold(link);
    if (link.state === 'settled' ? !rules.needsAnotherRequest(link) : link.state !== 'new') return;
    const cause = rules.skipReason(link);
    if (cause) return this.#skip(link, cause);
    recorder.reopen(link);
    if (rules.readAs(link) ? rules.plan.pagesInBatches : rules.plan.linksWait) this.#held.hold(link);
    else this.#queue(link);
  }

  #queue(link: Link): void {
    const { rules, rank, memory, step } = this.#context;
    const readAs = rules.readAs(link);
    if (link.state !== 'queued') {
      memory?.prefetch(link.url, readAs === 'stylesheet' ? 'style' : link.kind);
      if (readAs) step?.prefetch(link.url);
    }
    link.rank = Math.max(link.rank, rank(link, readAs === 'page'));
    this.#frontier.put(link);
  }

  #start(link: Link, releaseSlot: () => void): void {
    const { network, variants, step } = this.#context;
    const cause =
      network.stopped ??
      step?.skipReason(link) ??
      (this.#mayBeVariant(link) ? variants.skipReason(link) : undefined) ??
      (this.#mayBeTrap(link) ? this.traps.skipReason(link.url, link.depth) : undefined);
    if (!cause) return void this.jobs.launch(link, releaseSlot);
    this.#skip(link, cause);
    releaseSlot();
  }

  /** An own page that neither the user nor a sitemap named. */
  #mayBeVariant(link: Link): boolean {
    return link.internal && this.#mayBeTrap(link);
  }

  /** What the user or a sitemap names is never a trap, and neither is a local file. */
  #mayBeTrap(link: Link): boolean {
    const { rules, step } = this.#context;
    if (!(link.kinds & FOLLOWED) || link.depth === 0 || step?.isGiven(link) || rules.filter.fileOf(link.url) !== undefined)
      return false;
    return link.internal || rules.readAs(link) !== undefined;
  }

  #skip(link: Link, cause: Cause): void {
    this.#context.recorder.settle(link, unanswered(cause));
  }
}
