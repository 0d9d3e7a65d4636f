// The crawl loop: settle a link, read what it leads to, line up what that holds.
import type { Document } from '../extract/document.ts';
import { resolver } from '../extract/resolve.ts';
import type { Network } from '../net/network.ts';
import { type Cause, finalUrlOf, NOTHING, type Outcome, unanswered } from '../observation.ts';
import type { Job, Probed, Prober } from '../probe/job.ts';
import { hostOf } from '../url-parts.ts';
import type { Kind } from '../vocabulary.ts';
import { Frontier } from './frontier.ts';
import type { Graph } from './graph.ts';
import type { Ledger } from './ledger.ts';
import { FOLLOWED, KIND_BIT, type Link } from './link.ts';
import { MAX_URL_LENGTH } from './plan.ts';
import type { Ranking } from './ranks.ts';
import { Robots } from './robots.ts';
import type { Rules } from './rules.ts';
import { Traps } from './traps.ts';
import { nextWave } from './waves.ts';

export interface CrawlParts {
  rules: Rules;
  graph: Graph;
  ledger: Ledger;
  network: Network;
  probe: Prober;
  rank: Ranking;
  rewrite?: (url: string) => string;
}

const INVALID: Cause = { reason: 'invalid-url', evidence: 'It is not a valid address, so a browser cannot open it.' };
const OVER_LIMIT: Cause = { reason: 'over-limit', evidence: 'The limit on links was reached first.' };
/** A redirect's target gets a job of its own only this many times in a row, or an endless chain would never be cut. */
const MOST_HANDOVERS = 2;

interface Running {
  done: Promise<Probed>;
  handovers: number;
  waitsFor?: Link;
}

export class Crawl {
  readonly robots: Robots;
  readonly rewrite: (url: string) => string;
  readonly #parts: CrawlParts;
  readonly #frontier: Frontier;
  readonly #traps = new Traps();
  readonly #running = new Map<Link, Running>();
  readonly #patterns = new Set<string>();
  #held: Link[] = [];
  /** Links that a wave took for their status alone. */
  readonly #statusOnly = new Set<Link>();
  #draining: { resolve(): void; reject(error: unknown): void } | undefined;

  constructor(parts: CrawlParts) {
    const { network } = parts;
    this.#parts = parts;
    this.rewrite = parts.rewrite ?? ((url) => url);
    this.#frontier = new Frontier(
      (host) => network.lane(host).window.size,
      (link, stepAside) => this.#start(link, stepAside),
    );
    this.robots = new Robots(
      (url) => this.fetch(url, true),
      (origin, seconds) => {
        const { pace } = network.lane(hostOf(`${origin}/`));
        pace.rate = Math.min(pace.rate ?? Infinity, 1 / seconds);
      },
    );
  }

  /** Requests a start URL. What it holds waits for `land`, since the site is not known until it has answered. */
  async visit(url: string): Promise<Probed> {
    const { rules } = this.#parts;
    const link = this.name(url, 'link');
    const needs = (): 'links' | undefined => (rules.plan.depth > 0 ? 'links' : undefined);
    const bar = async (hop: string): Promise<Cause | undefined> =>
      (hop === url ? rules.gate.unwanted(hop) : rules.barStartHop(hop, url)) ??
      (rules.obeysRobots(true, true) ? this.robots.bar(hop) : undefined);
    link.state = 'running';
    link.reading = 'tried';
    const barred = await bar(url);
    return barred
      ? { outcome: unanswered(barred) }
      : this.#parts.probe({ ...this.#job(link, () => {}), isStart: true, needs, bar, share: () => undefined });
  }

  land(url: string, probed: Probed): void {
    this.#finish(this.#parts.graph.at(url), probed);
  }

  /** Adds a URL that the user named, to be settled by `run`. */
  add(url: string, kind: Kind, valid = true): void {
    const link = this.name(url, kind, valid);
    if (valid) this.#consider(link);
    else this.#skip(link, INVALID);
  }

  /** Requests a sitemap or a robots.txt at once, for its bytes. */
  async fetch(url: string, isGuess: boolean): Promise<Probed> {
    const { graph, rules, ledger, probe } = this.#parts;
    const link = graph.at(url);
    const bar = (hop: string): Cause | undefined =>
      rules.gate.unwanted(hop) ?? (hop === url && link.given ? undefined : rules.barHop(hop, 'link'));
    const barred = bar(url);
    const job: Job = { ...this.#job(link, () => {}), kind: 'meta', isGuess, needs: () => 'bytes', bar, share: () => undefined };
    const probed = barred ? { outcome: unanswered(barred) } : await probe(job);
    // A guess gets less care than a link is owed, so only a plain answer stands for a link to the same URL.
    const stands =
      !isGuess || probed.outcome.reason === 'not-found' || (probed.outcome.reason === 'ok' && !probed.outcome.isPage);
    if (stands && link.state !== 'running') ledger.settle(link, probed.outcome);
    return probed;
  }

  takeSitemap(url: string, sitemap: Document): void {
    const link = this.#parts.graph.at(url);
    link.reading = 'done';
    this.#take(link, sitemap, 0);
  }

  /** Settles everything that has been found, and all that it leads to. */
  async run(): Promise<void> {
    do await this.#drain();
    while (this.#startWave());
    const { network } = this.#parts;
    const cause = network.stopped ?? network.overBudget ?? OVER_LIMIT;
    for (const link of this.#held) if (link.state === 'held') this.#skip(link, cause);
  }

  /** Marks a URL as one that the user named. */
  name(url: string, kind: Kind, valid = true): Link {
    const link = this.#parts.graph.at(url, valid);
    this.#parts.ledger.name(link);
    link.kinds |= KIND_BIT[kind];
    link.depth = 0;
    return link;
  }

  #drain(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#draining = { resolve, reject };
      this.#frontier.pump();
      if (!this.#running.size) resolve();
    });
  }

  #startWave(): boolean {
    const { rules, ledger, network, rank } = this.#parts;
    this.#held = this.#held.filter((link) => link.state === 'held');
    if (network.stopped) return false;
    for (const link of this.#held) link.rank = rank(link, rules.readable(link) === 'page');
    const room = ledger.room(rules.plan, network.requestsLeft);
    const { toRead, toCheck } = nextWave(this.#held, room, rules.plan, (link) => rules.readable(link), this.#patterns);
    for (const link of toCheck) this.#statusOnly.add(link);
    for (const link of [...toRead, ...toCheck]) this.#frontier.put(link);
    return toRead.length + toCheck.length > 0;
  }

  #skip(link: Link, cause: Cause): void {
    this.#parts.ledger.settle(link, unanswered(cause));
  }

  /** Called when a link is first found, and again when it turns up in a new role. */
  #consider(link: Link): void {
    const { rules, ledger, rank } = this.#parts;
    if (link.state === 'settled' ? !rules.deservesAnotherLook(link) : link.state !== 'new') return;
    const cause = rules.bar(link);
    if (cause) return this.#skip(link, cause);
    ledger.reopen(link);
    const readable = rules.readable(link);
    if (readable ? rules.plan.pagesInWaves : rules.plan.linksWait) {
      link.state = 'held';
      this.#held.push(link);
    } else {
      link.rank = Math.max(link.rank, rank(link, readable === 'page'));
      this.#frontier.put(link);
    }
  }

  #start(link: Link, stepAside: () => void): void {
    const { network } = this.#parts;
    const mayBeTrap =
      link.kinds & FOLLOWED && !link.given && link.depth > 0 && (link.internal || this.#parts.rules.readable(link));
    const cause =
      network.stopped ??
      (mayBeTrap && this.#parts.rules.gate.fileOf(link.url) === undefined ? this.#traps.bar(link.url) : undefined);
    if (!cause) return void this.#launch(link, stepAside, 0);
    this.#skip(link, cause);
    stepAside();
  }

  #launch(link: Link, stepAside: () => void, handovers: number): Running {
    const { rules, probe } = this.#parts;
    link.state = 'running';
    const job = this.#job(link, stepAside);
    const reads = job.needs(link.url) === 'links';
    if (reads || this.#statusOnly.has(link)) link.reading = 'tried';
    const probing = rules.obeysRobots(link.internal, reads)
      ? this.robots.bar(link.url).then((barred) => (barred ? { outcome: unanswered(barred) } : probe(job)))
      : probe(job);
    const done = probing.then((probed) => {
      this.#finish(link, probed);
      this.#running.delete(link);
      // It may have turned up as a page while it was being checked as something else.
      if (link.kind !== job.kind || (!reads && rules.readable(link))) this.#consider(link);
      stepAside();
      this.#frontier.pump();
      if (!this.#running.size) this.#draining?.resolve();
      return probed;
    });
    done.catch((error: unknown) => this.#draining?.reject(error));
    const running = { done, handovers };
    this.#running.set(link, running);
    return running;
  }

  #job(link: Link, stepAside: () => void): Job {
    const { rules, ledger } = this.#parts;
    const { kind } = link;
    const needs: Job['needs'] = (url) => {
      const readable = this.#statusOnly.has(link) ? undefined : rules.readable(link, url);
      if (readable === 'stylesheet' || (readable && ledger.pages < rules.plan.maxPages)) return 'links';
      return rules.wantsAnchors(link, url) ? 'anchors' : undefined;
    };
    const bar: Job['bar'] = (url) =>
      rules.barHop(url, kind) ??
      (rules.obeysRobots(rules.scope.has(url), needs(url) === 'links') ? this.robots.bar(url) : undefined);
    const share: Job['share'] = (url) => this.#share(link, kind, url, stepAside);
    return { url: link.url, kind, internal: link.internal, isStart: false, rank: link.rank, needs, bar, share, stepAside };
  }

  /** Hands a redirect's target over to its own job. Undefined leaves the hop to the job that met it. */
  #share(from: Link, kind: Kind, url: string, stepAside: () => void): Promise<Probed> | undefined {
    const { graph, rules } = this.#parts;
    const own = this.#running.get(from);
    const target = own && (own.handovers < MOST_HANDOVERS ? graph.admit(url, true) : graph.get(url));
    if (!own || !target) return undefined;
    for (let link: Link | undefined = target; link; link = this.#running.get(link)?.waitsFor) if (link === from) return undefined;
    target.kinds |= KIND_BIT[kind];
    target.depth = Math.min(target.depth, from.depth);
    if (this.#statusOnly.has(from) && target.state === 'new') this.#statusOnly.add(target);
    this.#traps.redirected(from.url, url);
    if (target.outcome && target.state === 'settled' && target.outcome.method && !rules.deservesAnotherLook(target)) {
      return Promise.resolve({ outcome: target.outcome, anchors: target.anchors });
    }
    if (target.state !== 'running') {
      if (own.handovers >= MOST_HANDOVERS) return undefined;
      this.#parts.ledger.reopen(target);
      target.rank = Math.max(target.rank, target.slot < 0 ? from.rank : 0);
    }
    own.waitsFor = target;
    if (target.state !== 'running') return this.#launch(target, () => {}, own.handovers + 1).done;
    stepAside();
    return this.#running.get(target)?.done;
  }

  #finish(link: Link, { outcome, document, anchors }: Probed): void {
    const { graph, ledger, rules } = this.#parts;
    ledger.settle(link, outcome, anchors);
    if (!document) return;
    const page = graph.at(finalUrlOf(link.url, outcome));
    if (page.reading === 'done' || (document.type === 'page' && ledger.pages >= rules.plan.maxPages)) return;
    if (page !== link && page.state !== 'running' && page.state !== 'settled') ledger.settle(page, arrivedAt(outcome), anchors);
    page.depth = Math.min(page.depth, link.depth);
    ledger.read(page, document);
    this.#take(page, document, page.depth + (document.type === 'page' ? 1 : 0));
  }

  #take(page: Link, document: Document, depth: number): void {
    const { graph, rules, ledger, rank } = this.#parts;
    const resolve = resolver(page.url, document.base, document.encoding);
    const source = graph.source(page, document);
    const changed: Link[] = [];
    const newPages: string[] = [];

    for (const reference of document.references) {
      const found = resolve(reference.url);
      // `url(#blur)` and `<use href="#icon">` point inside the document itself.
      if (!found || (reference.kind !== 'link' && reference.url.trimStart().startsWith('#'))) continue;
      const url = found.valid ? this.rewrite(found.url) + (reference.route ? `#${found.fragment}` : '') : found.url;
      if (found.valid && !rules.counts(url, page, document)) continue;
      const link = graph.admit(url.length > MAX_URL_LENGTH ? `${url.slice(0, MAX_URL_LENGTH)}…` : url, found.valid);
      if (!link) continue;
      const { kinds, pageCount, reported } = link;
      graph.refer(link, source, reference, found.fragment);
      if (!reported) ledger.found(link);
      link.kinds |= KIND_BIT[reference.kind];
      const nearer = depth < link.depth;
      if (nearer) link.depth = depth;
      if (page.internal && !link.internal) rules.linkedFromSite(link);

      if (!found.valid) {
        if (link.state === 'new') this.#skip(link, rules.gate.unwanted(url) ?? INVALID);
      } else if (link.state === 'queued') {
        if (link.pageCount === pageCount) continue;
        link.rank = Math.max(link.rank, rank(link, rules.readable(link) === 'page'));
        this.#frontier.put(link);
      } else if (link.kinds !== kinds || nearer) {
        changed.push(link);
        if (!kinds && link.kinds & FOLLOWED && rules.readable(link)) newPages.push(link.url);
      }
    }
    if (document.type === 'page') this.#traps.observe(page.url, document, newPages);
    for (const link of changed) this.#consider(link);
  }
}

/** The outcome of the last URL of a chain, taken by itself. */
const arrivedAt = (outcome: Outcome): Outcome => ({ ...outcome, redirects: NOTHING, dropsFragment: undefined });
