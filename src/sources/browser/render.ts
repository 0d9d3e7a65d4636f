// The layer behind --render: reads the site's own pages in the browser, and judges them by what it shows.

import { decode } from '../../engine/extract/decode.ts';
import { Page } from '../../engine/extract/html.ts';
import { withoutFragment } from '../../engine/extract/resolve.ts';
import type { Probed, ProbeJob, Prober } from '../../engine/probe/job.ts';
import { sameDomain } from '../../engine/probe/scope.ts';
import { isFollowed } from '../../engine/verdict/kinds.ts';
import { type Answer, type Cause, finalUrlOf, type Outcome, type Redirect, unanswered } from '../../model/outcome.ts';
import { originOf } from '../../util/url-parts.ts';
import { MadeUp } from './made-up.ts';
import { harvest, hopsOf, outcomeOf, partlyRead, readSight, type Seen } from './reading.ts';
import { renderedFacts, routeOf } from './rendered.ts';
import type { Errand, Sight, Stage } from './sight.ts';
import { visit } from './visit.ts';

const SHELLS_KEPT = 20;
const EMPTY: Cause = { reason: 'soft-404', evidence: 'A browser opened it, and the page stayed empty.' };
const ROUTED = 'The server answered 404 with the application, and a browser then shows the page.';

/** A page as the server sent it. */
interface Served {
  probed: Probed;
  answer: Answer;
  page: Page;
  isShell: boolean;
}

export class Renderer {
  readonly #stage: Stage;
  readonly #next: Prober;
  readonly #madeUp: MadeUp;
  /** The sources of shells that have been seen to build a page. */
  readonly #workingShells = new Set<string>();
  #home: Promise<unknown> | undefined;

  constructor(stage: Stage, next: Prober) {
    this.#stage = stage;
    this.#next = next;
    this.#madeUp = new MadeUp(stage);
  }

  async probe(job: ProbeJob): Promise<Probed> {
    if (!isFollowed(job.kind) || job.isGuess || job.needs(job.url) === 'bytes') return this.#next(job);
    if (job.isStart) this.#home ??= Promise.resolve();
    const route = routeOf(job.url);
    const asked: ProbeJob = {
      ...job,
      url: withoutFragment(job.url),
      keepsAnswer: true,
      share: route ? () => undefined : job.share,
    };
    const probed = await this.#next(asked);
    const { outcome, answer } = probed;
    const url = finalUrlOf(asked.url, outcome);
    const isOwn = this.#stage.engine.scope.has(url) || (job.isStart && (await sameDomain(job.url, url)));
    // A route is not the page whose shell it shares.
    const plain = route ? { outcome, answer } : probed;
    const mayShow = outcome.reason === 'ok' ? outcome.isPage : outcome.reason === 'not-found';
    if (!answer || !isOwn || !mayShow) return plain;

    const page = new Page(decode(answer.body, answer.headers['content-type'], true));
    const isShell = page.builtByScript || route !== '';
    const isWanted =
      outcome.reason === 'ok'
        ? isShell || (this.#stage.settings.render !== 'auto' && probed.facts !== undefined)
        : isShell && (await this.#works(job, page));
    if (!isWanted) return plain;
    const errand: Errand = { purpose: 'render', relayed: true, job, url: url + route, answer };
    return this.#render(errand, { probed: plain, answer, page, isShell });
  }

  async #render(errand: Errand, served: Served): Promise<Probed> {
    const { job } = errand;
    const { engine } = this.#stage;
    const before = served.probed.outcome;
    const sight = await visit(this.#stage, errand);
    const hops = hopsOf(errand.url, sight);
    const redirects = [...withRoute(before.redirects, routeOf(job.url)), ...hops];
    if (before.reason !== 'ok') return this.#routedAnyway(errand, served, sight, hops.length ? undefined : redirects);
    if (sight.turnedBack) return this.#goOn(job, sight, redirects);

    const seen = readSight(sight, job);
    const stopped = engine.network.stopped ?? (sight.shortfall ? engine.network.overBudget : undefined);
    // A shell's 200 says nothing about its route.
    if (stopped && served.isShell && !job.isStart) return { outcome: unanswered(stopped) };
    if (!seen || (!sight.views.length && !hops.length)) return unrendered(served.probed);

    // A page that starts a download stays where it is.
    if (sight.isFile && !seen.cause && !served.isShell) return served.probed;

    const cause = seen.cause ?? (await this.#missing(errand, served, sight, seen));
    const outcome: Outcome = { ...outcomeOf(sight, redirects, seen, cause), notes: before.notes };
    if (before.dropsFragment) outcome.dropsFragment = true;
    // Only a hop that the browser took is worth saying that it saw.
    if (!cause && !hops.length) outcome.seenInBrowser = undefined;
    if (cause) return { outcome };
    const isBlank = sight.views[0]?.blank === true;
    if (served.isShell && !isBlank && this.#workingShells.size < SHELLS_KEPT) this.#workingShells.add(served.page.source);
    return this.#harvest(job, served.isShell && isBlank ? partlyRead(outcome) : outcome, sight, served);
  }

  #harvest(job: ProbeJob, outcome: Outcome, sight: Sight, { page }: Served): Probed {
    const { scope } = this.#stage.engine;
    const isOwn = (url: string): boolean => scope.has(url) || url.startsWith(`${sight.url}#`);
    return harvest(job, outcome, sight, () =>
      renderedFacts(sight, sight.redirects.length ? undefined : page, isOwn, job.isStart),
    );
  }

  /** Whether this very shell builds another page. A check of single links has no start page, so it tries the home page. */
  async #works(job: ProbeJob, { source }: Page): Promise<boolean> {
    if (job.isStart) return false;
    const url = `${originOf(job.url)}/`;
    const home: ProbeJob = { ...job, url, isStart: true, needs: () => undefined, share: () => undefined };
    this.#home ??= Promise.resolve(job.skipReason(url)).then((barred) => (barred ? undefined : this.probe(home)));
    await this.#home;
    return this.#workingShells.has(source);
  }

  /** Why the page is a soft 404, or cannot be told from one. */
  async #missing(errand: Errand, served: Served, sight: Sight, { page, suspicion }: Seen): Promise<Cause | undefined> {
    // The same shell builds other pages, so it is this route that it does not know.
    const isEmpty = sight.views[0]?.blank && !sight.redirects.length && (await this.#works(errand.job, served.page));
    const isConfirmed = page && suspicion && (suspicion.sure || (await this.#madeUp.showsSame(errand, page)));
    const cause = isEmpty ? EMPTY : isConfirmed ? { reason: suspicion.reason, evidence: suspicion.evidence } : undefined;
    const lack = sight.shortfall ?? sight.deprived;
    if (!cause || !lack) return cause;
    return { reason: 'local-failure', evidence: `${cause.evidence} But it did not get all that it asked for. ${lack}` };
  }

  /** Hosts of static files send the application as their 404 page, and visitors never notice. */
  async #routedAnyway(errand: Errand, served: Served, sight: Sight, redirects: Redirect[] | undefined): Promise<Probed> {
    const seen = sight.head && readSight({ ...sight, head: { ...sight.head, status: 200 } }, errand.job);
    const shows = seen?.page && !seen.suspicion && !sight.shortfall && !sight.views[0]?.blank ? seen.page : undefined;
    if (!seen || !shows || !redirects || (await this.#madeUp.showsSame(errand, shows)) !== false) return served.probed;
    return this.#harvest(errand.job, outcomeOf(sight, redirects, seen, { reason: 'ok', evidence: ROUTED }), sight, served);
  }

  /** The page sent the browser where it does not follow. The rest of the way is the crawl's. */
  async #goOn(job: ProbeJob, sight: Sight, redirects: Redirect[]): Promise<Probed> {
    const { url } = sight;
    const cause = sight.turnedBack?.cause ?? (await job.skipReason(url));
    if (cause) return { outcome: outcomeOf(sight, redirects, {}, cause) };
    const { outcome } = await (job.share(url) ?? this.#next({ ...job, url, isStart: false, needs: () => undefined }));
    return { outcome: { ...outcome, redirects: [...redirects, ...outcome.redirects], dropsFragment: true } };
  }
}

/** Its source is all that there is to read, and advice to render it would be of no use. */
const unrendered = ({ outcome, facts }: Probed): Probed => ({
  outcome: partlyRead(outcome),
  facts: facts && { ...facts, builtByScript: false, placeholder: facts.placeholder === 'script' ? undefined : facts.placeholder },
});

/** A browser carries the fragment along a redirect. */
const withRoute = (redirects: readonly Redirect[], route: string): Redirect[] =>
  redirects.map(({ url, status, to }) => ({ url: url + route, status, to: to + route }));
