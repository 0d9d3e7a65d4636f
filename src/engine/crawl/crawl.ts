// The crawl loop: settle a link, read what it leads to, line up what that holds.

import { type Cause, EMPTY_LIST, finalUrlOf, type Outcome, unanswered } from '../../model/outcome.ts';
import type { Kind } from '../../model/vocabulary.ts';
import type { Document } from '../extract/document.ts';
import { factsOf, type PageFacts } from '../extract/facts.ts';
import type { Probed } from '../probe/job.ts';
import { INVALID_URL } from '../probe/url-filter.ts';
import { takeIn } from './add-references.ts';
import { nextWave } from './batches.ts';
import type { CrawlParts } from './context.ts';
import { Frontier } from './frontier.ts';
import { Jobs } from './jobs.ts';
import { FOLLOWED, KIND_BIT, type Link } from './link.ts';
import { LinkFinder } from './link-finder.ts';
import { Traps } from './traps.ts';

const OVER_LIMIT: Cause = { reason: 'over-limit', evidence: 'The limit on links was reached first.' };

/** The outcome of the last URL of a chain, taken by itself. */
const arrivedAt = (outcome: Outcome): Outcome => ({ ...outcome, redirects: EMPTY_LIST, dropsFragment: undefined });

export class Crawl {
  readonly jobs: Jobs;
  readonly rewrite: (url: string) => string;
  readonly #parts: CrawlParts;
  readonly #frontier: Frontier;
  readonly #finder: LinkFinder;
  readonly #traps = new Traps(new Date().getFullYear());
  readonly #patterns = new Set<string>();
  readonly #held = new Set<Link>();
  /** Those of the held links that may be read. */
  readonly #heldToRead = new Set<Link>();
  #draining: { resolve(): void; reject(error: unknown): void } | undefined;

  constructor(parts: CrawlParts) {
    this.#parts = parts;
    this.rewrite = parts.rewrite;
    this.#finder = new LinkFinder(parts);
    this.#frontier = new Frontier(
      (host) => parts.network.queueOf(host).window.size,
      (link, releaseSlot) => this.#start(link, releaseSlot),
    );
    this.jobs = new Jobs(parts, {
      finished: (link, probed, changed) => {
        this.land(link, probed);
        if (changed) this.#consider(link);
      },
      left: () => this.#advance(),
      redirected: (from, to) => this.#traps.redirected(from, to),
      failed: (error) => this.#draining?.reject(error),
    });
  }

  /** Marks a URL as one that the user named. */
  name(url: string, kind: Kind): Link {
    const link = this.#parts.graph.at(url);
    this.#parts.ledger.name(link);
    link.kinds |= KIND_BIT[kind];
    link.depth = 0;
    return link;
  }

  /** Adds a URL that the user named, to be settled by `run`. */
  add(url: string): void {
    this.#consider(this.name(url, 'link'));
  }

  /** Settles a link, and takes in the document that it led to. */
  land(link: Link, { outcome, facts, anchors }: Probed, isStart = false): void {
    const { graph, ledger, rules, variants, events } = this.#parts;
    if (!link.internal && link.places) events.onExternalLink?.({ url: link.url, kind: link.kind, places: link.places });
    ledger.settle(link, outcome, anchors);
    if (!facts) return;
    const page = outcome.redirects.length ? graph.at(finalUrlOf(link.url, outcome)) : link;
    this.#announce(page, facts, isStart);
    if (page.reading === 'done' || page.reading === 'left-out' || (facts.type === 'page' && ledger.pages >= rules.plan.maxPages))
      return;
    if (page.state !== 'running' && page.state !== 'settled') ledger.settle(page, arrivedAt(outcome), anchors);
    page.depth = Math.min(page.depth, link.depth);
    if (facts.type === 'page' && this.#isFoundPage(page) && variants.leavesOut(page, facts)) {
      page.reading = 'left-out';
      return;
    }
    ledger.read(page, facts);
    this.#take(page, facts, page.depth + (facts.type === 'page' ? 1 : 0));
  }

  takeSitemap(url: string, sitemap: Document): void {
    const link = this.#parts.graph.at(url);
    const facts = factsOf(sitemap, url);
    link.reading = 'done';
    this.#announce(link, facts, false);
    this.#take(link, facts, 0);
  }

  /** Settles everything that has been found, and all that it leads to. */
  async run(): Promise<void> {
    do {
      await new Promise<void>((resolve, reject) => {
        this.#draining = { resolve, reject };
        this.#advance();
      });
    } while (this.#startWave());
    const { network } = this.#parts;
    const cause = network.stopped ?? network.overBudget ?? OVER_LIMIT;
    for (const link of this.#held) if (link.state === 'held') this.#skip(link, cause);
  }

  #announce({ url, internal }: Link, facts: PageFacts, isStart: boolean): void {
    const { events, mask } = this.#parts;
    events.onPage?.({ url, label: mask(url), internal: internal || isStart, isStart, facts });
  }

  #advance(): void {
    this.#frontier.pump();
    if (this.jobs.idle) this.#draining?.resolve();
  }

  #startWave(): boolean {
    const { rules, ledger, network, rank } = this.#parts;
    if (network.stopped) return false;
    const room = ledger.room(rules.plan, network.requestsLeft);
    const stillHeld = (links: Set<Link>): Link[] => [...links].filter((link) => link.state === 'held' || !links.delete(link));
    // While all would fit, reading comes first: it changes which of the others are on the most pages.
    const readable = room.pages > 0 && this.#held.size <= room.links ? stillHeld(this.#heldToRead) : [];
    const choice = readable.length ? readable : stillHeld(this.#held);
    for (const link of choice) link.rank = rank(link, rules.readable(link) === 'page');
    const { toRead, toCheck } = nextWave(choice, room, rules.plan, (link) => rules.readable(link), this.#patterns);
    for (const link of toCheck) this.jobs.statusOnly.add(link);
    for (const link of [...toRead, ...toCheck]) {
      this.#held.delete(link);
      this.#frontier.put(link);
    }
    return toRead.length + toCheck.length > 0;
  }

  #take(page: Link, facts: PageFacts, depth: number): void {
    const { changed, risen, invalid, newPages } = takeIn(this.#parts, this.#finder, page, facts, depth);
    if (facts.type === 'page') this.#traps.observe(page.url, facts, newPages);
    if (facts.type === 'page' && page.internal) this.#parts.variants.observe(page, facts, newPages);
    for (const link of invalid) this.#skip(link, this.#parts.rules.filter.ignoreReason(link.url) ?? INVALID_URL);
    for (const link of risen) this.#queue(link);
    for (const link of changed) this.#consider(link);
  }

  /** Called when a link is first found, and again when it turns up in a new role. */
  #consider(link: Link): void {
    const { rules, ledger } = this.#parts;
    if (link.state === 'held' && rules.readable(link)) this.#heldToRead.add(link);
    if (link.state === 'settled' ? !rules.deservesAnotherLook(link) : link.state !== 'new') return;
    const cause = rules.bar(link);
    if (cause) return this.#skip(link, cause);
    ledger.reopen(link);
    const readable = rules.readable(link);
    if (!(readable ? rules.plan.pagesInWaves : rules.plan.linksWait)) return this.#queue(link);
    link.state = 'held';
    this.#held.add(link);
    if (readable) this.#heldToRead.add(link);
  }

  #queue(link: Link): void {
    const { rules, rank } = this.#parts;
    link.rank = Math.max(link.rank, rank(link, rules.readable(link) === 'page'));
    this.#frontier.put(link);
  }

  #start(link: Link, releaseSlot: () => void): void {
    const { network, variants } = this.#parts;
    const cause =
      network.stopped ??
      (this.#isFoundPage(link) ? variants.skipReason(link) : undefined) ??
      (this.#mayBeTrap(link) ? this.#traps.bar(link.url, link.depth) : undefined);
    if (!cause) return void this.jobs.launch(link, releaseSlot);
    this.#skip(link, cause);
    releaseSlot();
  }

  /** An own page that only links lead to, so that it may be a view. */
  #isFoundPage(link: Link): boolean {
    return link.internal && this.#mayBeTrap(link);
  }

  /** What the user or a sitemap names is never a trap, and neither is a local file. */
  #mayBeTrap(link: Link): boolean {
    const { rules } = this.#parts;
    if (!(link.kinds & FOLLOWED) || link.depth === 0 || rules.filter.fileOf(link.url) !== undefined) return false;
    return link.internal || rules.readable(link) !== undefined;
  }

  #skip(link: Link, cause: Cause): void {
    this.#parts.ledger.settle(link, unanswered(cause));
  }
}
