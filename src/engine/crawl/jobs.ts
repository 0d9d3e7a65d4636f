// Makes each link's job for the prober, and keeps track of those that run, so that redirects can share them.
import { type Cause, unanswered } from '../../model/outcome.ts';
import type { Kind } from '../../model/vocabulary.ts';
import type { Probed, ProbeJob } from '../probe/job.ts';
import { Robots } from '../probe/robots.ts';
import { isFollowed } from '../verdict/kinds.ts';
import type { CrawlParts } from './context.ts';
import { KIND_BIT, type Link } from './link.ts';

/** A redirect's target gets a job of its own only this many times in a row, or an endless chain would never be cut. */
const MOST_HANDOVERS = 2;

interface Running {
  done: Promise<Probed>;
  kind: Kind;
  handovers: number;
  waitsFor?: Link;
}

export interface JobEvents {
  /** `changed` says that the link turned up in a new role while its job ran. */
  finished(link: Link, probed: Probed, changed: boolean): void;
  /** The job has left its line. */
  left(): void;
  redirected(from: string, to: string): void;
  failed(error: unknown): void;
}

const nothing = (): undefined => undefined;

export class Jobs {
  readonly robots: Robots;
  /** Links that a wave took for their status alone. */
  readonly statusOnly = new Set<Link>();
  readonly #parts: CrawlParts;
  readonly #events: JobEvents;
  readonly #running = new Map<Link, Running>();

  constructor(parts: CrawlParts, events: JobEvents) {
    this.#parts = parts;
    this.#events = events;
    this.robots = new Robots(parts.network, (url) => this.fetch(url, true));
  }

  get idle(): boolean {
    return this.#running.size === 0;
  }

  /** Requests a start URL. It shares no hop, since the site is not known until it has answered. */
  visit(link: Link): Promise<Probed> {
    const { rules } = this.#parts;
    const needs = (): 'links' | undefined => (rules.plan.depth > 0 ? 'links' : undefined);
    const bar: ProbeJob['skipReason'] = (hop) =>
      (hop === link.url ? rules.filter.ignoreReason(hop) : rules.barStartHop(hop, link.url)) ??
      (rules.obeysRobots(true, true) ? this.robots.skipReason(hop) : undefined);
    link.state = 'running';
    link.reading = 'tried';
    return this.#unlessBarred(
      { ...this.#job(link, nothing), isStart: true, needs, skipReason: bar, share: nothing },
      bar(link.url),
    );
  }

  /** Requests a sitemap or a robots.txt at once, for its bytes. */
  async fetch(url: string, isGuess: boolean): Promise<Probed> {
    const { graph, rules, ledger } = this.#parts;
    const link = graph.at(url);
    const bar = (hop: string): Cause | undefined =>
      hop === url && link.given ? rules.filter.ignoreReason(hop) : rules.barHop(hop, 'link');
    const job: ProbeJob = {
      ...this.#job(link, nothing),
      kind: 'meta',
      isGuess,
      needs: () => 'bytes',
      skipReason: bar,
      share: nothing,
    };
    const probed = await this.#unlessBarred(job, bar(url));
    const { reason, isPage } = probed.outcome;
    // A guess gets less care than a link is owed, so only a plain answer stands for a link to the same URL.
    const stands = !isGuess || reason === 'not-found' || (reason === 'ok' && !isPage);
    if (stands && link.state !== 'running') ledger.settle(link, probed.outcome);
    return probed;
  }

  launch(link: Link, releaseSlot: () => void, handovers = 0): Promise<Probed> {
    const { rules, probe } = this.#parts;
    link.state = 'running';
    const job = this.#job(link, releaseSlot);
    const reads = job.needs(link.url) === 'links';
    if (reads || this.statusOnly.has(link)) link.reading = 'tried';
    const probing = rules.obeysRobots(link.internal, reads) ? this.#unlessBarred(job, this.#robotsBar(link)) : probe(job);
    const done = probing.then((probed) => {
      this.#running.delete(link);
      this.#events.finished(link, probed, link.kind !== job.kind || (!reads && rules.readable(link) !== undefined));
      releaseSlot();
      this.#events.left();
      return probed;
    });
    done.catch(this.#events.failed);
    this.#running.set(link, { done, kind: job.kind, handovers });
    return done;
  }

  /** What the site itself links to is checked as it would be anyway, though robots.txt keeps it from being read. */
  async #robotsBar(link: Link): Promise<Cause | undefined> {
    const { rules } = this.#parts;
    const barred = await this.robots.skipReason(link.url);
    if (!barred || rules.obeysRobots(link.internal, false) || !rules.isLinkedFromSite(link)) return barred;
    this.statusOnly.add(link);
    return undefined;
  }

  async #unlessBarred(job: ProbeJob, barring: ReturnType<ProbeJob['skipReason']>): Promise<Probed> {
    const barred = await barring;
    return barred ? { outcome: unanswered(barred) } : this.#parts.probe(job);
  }

  #job(link: Link, releaseSlot: () => void): ProbeJob {
    const { graph, rules, ledger } = this.#parts;
    const { kind } = link;
    const needs: ProbeJob['needs'] = (url) => {
      const readable = this.statusOnly.has(link) ? undefined : rules.readable(link, url);
      if (readable === 'stylesheet' || (readable && ledger.pages < rules.plan.maxPages)) return 'links';
      return rules.wantsAnchors(link, url) ? 'anchors' : undefined;
    };
    const bar: ProbeJob['skipReason'] = (url) =>
      rules.barRedirect(link, url, kind, graph.get(url)) ??
      (rules.obeysRobots(rules.scope.has(url), needs(url) === 'links') ? this.robots.skipReason(url) : undefined);
    const share: ProbeJob['share'] = (url) => this.#share(link, kind, url, releaseSlot);
    return {
      url: link.url,
      kind,
      internal: link.internal,
      isStart: false,
      rank: link.rank,
      needs,
      skipReason: bar,
      share,
      releaseSlot,
    };
  }

  /** Hands a redirect's target over to its own job. Undefined leaves the hop to the job that met it. */
  #share(from: Link, kind: Kind, url: string, releaseSlot: () => void): Promise<Probed> | undefined {
    const { graph, rules, ledger } = this.#parts;
    const own = this.#running.get(from);
    const mayHandOver = own !== undefined && own.handovers < MOST_HANDOVERS;
    const target = mayHandOver ? graph.admit(url, true) : graph.get(url);
    if (!own || !target || this.#waitsFor(target, from)) return undefined;
    target.kinds |= KIND_BIT[kind];
    target.parent ??= from.parent;
    target.depth = Math.min(target.depth, from.depth);
    this.#events.redirected(from.url, url);
    if (target.state === 'settled' && target.outcome?.method && !rules.deservesAnotherLook(target)) {
      return Promise.resolve({ outcome: target.outcome, anchors: target.anchors });
    }
    const running = this.#running.get(target);
    // What is wrong for an image may be just the page that a link wants.
    if (running ? isFollowed(kind) && !isFollowed(running.kind) : !mayHandOver) return undefined;
    own.waitsFor = target;
    if (running) {
      releaseSlot();
      return running.done;
    }
    if (this.statusOnly.has(from) && target.state === 'new') this.statusOnly.add(target);
    if (target.slot < 0) target.rank = from.rank;
    ledger.reopen(target);
    return this.launch(target, nothing, own.handovers + 1);
  }

  /** Two jobs that each waited for the other would never end. */
  #waitsFor(first: Link, other: Link): boolean {
    for (let link: Link | undefined = first; link; link = this.#running.get(link)?.waitsFor) if (link === other) return true;
    return false;
  }
}
