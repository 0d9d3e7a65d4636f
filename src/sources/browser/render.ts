// The source behind --render: reads the site's own pages in the browser, and judges them by what it shows.

import { decode } from '../../engine/extract/decode.ts';
import { Page } from '../../engine/extract/html.ts';
import { withoutFragment } from '../../engine/extract/resolve.ts';
import type { Probed, ProbeJob, Prober } from '../../engine/probe/job.ts';
import { sameDomain } from '../../engine/probe/scope.ts';
import { isApplicationAs404, NOT_IN_APPLICATION } from '../../engine/verdict/fallback-page.ts';
import { isFollowed } from '../../engine/verdict/kinds.ts';
import { type Answer, type Cause, finalUrlOf, type Outcome, type Redirect, unanswered } from '../../model/outcome.ts';
import { originOf } from '../../util/url-parts.ts';
import { type Assessment, assess, browserOutcome, partlyRead, redirectsOf, withNeededFacts } from './assess.ts';
import { NotFoundProbe } from './not-found-probe.ts';
import { renderedFacts, routeOf } from './rendered-facts.ts';
import type { PageSnapshot } from './snapshot.ts';
import type { BrowserRun, PageTask } from './task.ts';
import { visit } from './visit.ts';

const MOST_SHELLS = 20;
const STAYED_EMPTY: Cause = { reason: 'soft-404', evidence: 'A browser opened it, and the page stayed empty.' };
const SHOWN_DESPITE_404 = 'The server answered 404 with the application, and a browser then shows the page.';

/** A page as the server sent it. */
interface Served {
  probed: Probed;
  answer: Answer;
  page: Page;
  isShell: boolean;
}

export class Renderer {
  readonly #run: BrowserRun;
  readonly #next: Prober;
  readonly #notFoundProbe: NotFoundProbe;
  /** A shell is the HTML that a single-page application serves for every route. These have been seen to build a page. */
  readonly #workingShells = new Set<string>();
  #home: Promise<unknown> | undefined;

  constructor(run: BrowserRun, next: Prober) {
    this.#run = run;
    this.#next = next;
    this.#notFoundProbe = new NotFoundProbe(run);
  }

  async probe(job: ProbeJob): Promise<Probed> {
    if (!isFollowed(job.kind) || job.isGuess || job.needs(job.url) === 'bytes') return this.#next(job);
    if (job.isStart) this.#home ??= Promise.resolve();
    const route = routeOf(job.url);
    const plainJob: ProbeJob = {
      ...job,
      url: withoutFragment(job.url),
      keepsAnswer: true,
      share: route ? () => undefined : job.share,
    };
    const probed = await this.#next(plainJob);
    const { outcome, answer } = probed;
    const url = finalUrlOf(plainJob.url, outcome);
    const isOwn = this.#run.context.scope.has(url) || (job.isStart && (await sameDomain(job.url, url)));
    // The shell's facts do not describe the route.
    const plain = route ? { outcome, answer } : probed;
    const mayShow = outcome.reason === 'ok' ? outcome.isPage : outcome.reason === 'not-found' || isApplicationAs404(outcome);
    if (!answer || !isOwn || !mayShow) return plain;

    // Decoded, since its offsets are mixed with those of what the browser shows.
    const page = new Page(decode(answer.body, answer.headers['content-type'], true));
    const isShell = page.builtByScript || route !== '';
    const isWanted =
      outcome.reason === 'ok'
        ? isShell || (this.#run.settings.render !== 'auto' && probed.facts !== undefined)
        : isShell && (await this.#isWorkingShell(job, page));
    if (!isWanted) return plain;
    const task: PageTask = { purpose: 'render', relayed: true, job, url: url + route, answer };
    return this.#render(task, { probed: plain, answer, page, isShell });
  }

  async #render(task: PageTask, served: Served): Promise<Probed> {
    const { job } = task;
    const { context } = this.#run;
    const before = served.probed.outcome;
    const snapshot = await visit(this.#run, task);
    const hops = redirectsOf(task.url, snapshot);
    const redirects = [...withRoute(before.redirects, routeOf(job.url)), ...hops];
    if (before.reason !== 'ok') return this.#judgeServed404(task, served, snapshot, hops.length ? undefined : redirects);
    if (snapshot.notFollowed) return this.#continueWithoutBrowser(job, snapshot, redirects);

    const assessment = assess(snapshot, job);
    const stopped = context.network.stopped ?? (snapshot.incomplete ? context.network.overBudget : undefined);
    // A shell's 200 says nothing about its route.
    if (stopped && served.isShell && !job.isStart) return { outcome: unanswered(stopped) };
    if (!assessment || (!snapshot.doms.length && !hops.length)) return unrendered(served.probed);

    // A page that starts a download stays where it is.
    if (snapshot.isFile && !assessment.cause && !served.isShell) return served.probed;

    const cause = assessment.cause ?? (await this.#soft404Cause(task, served, snapshot, assessment));
    const outcome: Outcome = { ...browserOutcome(snapshot, redirects, assessment, cause), notes: before.notes };
    if (before.dropsFragment) outcome.dropsFragment = true;
    // Mention the browser only when it followed a redirect itself.
    if (!cause && !hops.length) outcome.seenInBrowser = undefined;
    if (cause) return { outcome };
    const isBlank = snapshot.doms[0]?.blank === true;
    if (served.isShell && !isBlank && this.#workingShells.size < MOST_SHELLS) this.#workingShells.add(served.page.source);
    return this.#withRenderedFacts(job, served.isShell && isBlank ? partlyRead(outcome) : outcome, snapshot, served);
  }

  #withRenderedFacts(job: ProbeJob, outcome: Outcome, snapshot: PageSnapshot, { page }: Served): Probed {
    const { scope } = this.#run.context;
    const isOwn = (url: string): boolean => scope.has(url) || url.startsWith(`${snapshot.url}#`);
    return withNeededFacts(job, outcome, snapshot, () =>
      renderedFacts(snapshot, snapshot.redirects.length ? undefined : page, isOwn, job.isStart),
    );
  }

  /** Whether the same shell builds another page. A check of single links has no start page, so it tries the home page. */
  async #isWorkingShell(job: ProbeJob, { source }: Page): Promise<boolean> {
    if (job.isStart) return false;
    const url = `${originOf(job.url)}/`;
    const home: ProbeJob = { ...job, url, isStart: true, needs: () => undefined, share: () => undefined };
    this.#home ??= Promise.resolve(job.skipReason(url)).then((skipped) => (skipped ? undefined : this.probe(home)));
    await this.#home;
    return this.#workingShells.has(source);
  }

  /** Why the page is a soft 404, or cannot be told from one. */
  async #soft404Cause(
    task: PageTask,
    served: Served,
    snapshot: PageSnapshot,
    { page, suspicion }: Assessment,
  ): Promise<Cause | undefined> {
    // The same shell builds other pages, so this route is unknown to it.
    const isEmpty = snapshot.doms[0]?.blank && !snapshot.redirects.length && (await this.#isWorkingShell(task.job, served.page));
    const isConfirmed = page && suspicion && (suspicion.sure || (await this.#notFoundProbe.matches(task, page)));
    const cause = isEmpty ? STAYED_EMPTY : isConfirmed ? { reason: suspicion.reason, evidence: suspicion.evidence } : undefined;
    const gap = snapshot.incomplete ?? snapshot.dataRefused;
    if (!cause || !gap) return cause;
    return { reason: 'local-failure', evidence: `${cause.evidence} But some of its requests failed or were blocked. ${gap}` };
  }

  /** Static hosts serve the application as their 404 page, and it then shows the route as usual. */
  async #judgeServed404(
    task: PageTask,
    served: Served,
    snapshot: PageSnapshot,
    redirects: Redirect[] | undefined,
  ): Promise<Probed> {
    const assessment = snapshot.head && assess({ ...snapshot, head: { ...snapshot.head, status: 200 } }, task.job);
    const shows =
      assessment?.page && !assessment.suspicion && !snapshot.incomplete && !snapshot.doms[0]?.blank ? assessment.page : undefined;
    const isUnknownRoute = shows && redirects ? await this.#notFoundProbe.matches(task, shows) : true;
    if (!assessment || !redirects || isUnknownRoute !== false) {
      const { outcome } = served.probed;
      const sawAll = assessment && isUnknownRoute && !snapshot.incomplete;
      return sawAll && isApplicationAs404(outcome)
        ? { outcome: { ...outcome, ...NOT_IN_APPLICATION, seenInBrowser: true } }
        : served.probed;
    }
    return this.#withRenderedFacts(
      task.job,
      browserOutcome(snapshot, redirects, assessment, { reason: 'ok', evidence: SHOWN_DESPITE_404 }),
      snapshot,
      served,
    );
  }

  /** The page redirected to a URL that the browser does not open, so plain requests follow the rest. */
  async #continueWithoutBrowser(job: ProbeJob, snapshot: PageSnapshot, redirects: Redirect[]): Promise<Probed> {
    const { url } = snapshot;
    const cause = snapshot.notFollowed?.cause ?? (await job.skipReason(url));
    if (cause) return { outcome: browserOutcome(snapshot, redirects, {}, cause) };
    const { outcome } = await (job.share(url) ?? this.#next({ ...job, url, isStart: false, needs: () => undefined }));
    return { outcome: { ...outcome, redirects: [...redirects, ...outcome.redirects], dropsFragment: true } };
  }
}

/** Rendering failed, so only the source was read. The report must not then advise --render. */
const unrendered = ({ outcome, facts }: Probed): Probed => ({
  outcome: partlyRead(outcome),
  facts: facts && { ...facts, builtByScript: false, placeholder: facts.placeholder === 'script' ? undefined : facts.placeholder },
});

/** A browser carries the fragment along a redirect. */
const withRoute = (redirects: readonly Redirect[], route: string): Redirect[] =>
  redirects.map(({ url, status, to }) => ({ url: url + route, status, to: to + route }));
