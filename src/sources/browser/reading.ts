// What a sight says of a link, by the same rules as a plain answer.
import type { PageFacts } from '../../engine/extract/facts.ts';
import { packAnchors } from '../../engine/extract/fragments.ts';
import type { Page } from '../../engine/extract/html.ts';
import { withoutFragment } from '../../engine/extract/resolve.ts';
import type { Probed, ProbeJob } from '../../engine/probe/job.ts';
import { classifyAnswer } from '../../engine/verdict/classify.ts';
import { type Suspicion, suspectSoft404 } from '../../engine/verdict/soft-404.ts';
import { type Cause, EMPTY_LIST, type Outcome, type Redirect } from '../../model/outcome.ts';
import { originOf, pathOf } from '../../util/url-parts.ts';
import { pageOf, routeOf } from './rendered.ts';
import type { Sight } from './sight.ts';

const SIGN_IN_TEXT = 600;

export interface Seen {
  /** Why it fails, before a closer look. */
  cause?: Cause;
  /** It is about to refresh into another page. */
  passing?: boolean;
  /** As displayed. */
  page?: Page;
  suspicion?: Suspicion;
}

/** Undefined if no document arrived. */
export function readSight({ url, head, views: [view] }: Sight, job: ProbeJob): Seen | undefined {
  if (!head) return undefined;
  const headers = view ? { ...head.headers, 'content-type': 'text/html; charset=utf-8' } : head.headers;
  const reading = classifyAnswer(
    url,
    { status: head.status, headers, body: Buffer.from(view?.html ?? '') },
    job.kind,
    job.internal,
  );
  if (reading.type === 'fails') return { cause: reading.cause };
  const page = view && pageOf(view.shown);
  const noindex = page?.noindex || /\b(?:noindex|none)\b/i.test(headers['x-robots-tag'] ?? '');
  const suspicion = page && suspectSoft404(job.url, page, noindex, !view.cut);
  const evidence = suspicion?.evidence.replace(/^.*?, but the page says/, 'A browser opened it, and the page says');
  return {
    passing: reading.type === 'hop',
    page,
    suspicion: suspicion && {
      ...suspicion,
      evidence: evidence === suspicion.evidence ? `${evidence} A browser saw it.` : (evidence as string),
    },
  };
}

const placeOf = (url: string): string => originOf(url) + pathOf(withoutFragment(url)).replace(/\/(?:index\.html?)?$/, '');

/** The hops that the browser took from `from`, and the router's own move, if it made one. */
export function hopsOf(from: string, sight: Sight): Redirect[] {
  const shown = sight.views[0]?.url ?? sight.url;
  const route = sight.redirects.length ? '' : routeOf(from);
  // Applications tidy their query and their last slash, which takes nobody anywhere.
  const moved = placeOf(shown) !== placeOf(sight.url) || (route && routeOf(shown).split('?')[0] !== route.split('?')[0]);
  const move = { url: sight.url + route, status: 200, to: withoutFragment(shown) + (route && routeOf(shown)) };
  const hops = moved ? [...sight.redirects, move] : sight.redirects;
  // A detour that comes back, as through a bot check, is no redirect of the link's.
  return hops.slice(hops.findLastIndex(({ to }) => to === from) + 1);
}

export function outcomeOf(sight: Sight, redirects: readonly Redirect[], { page }: Seen, cause: Cause | undefined): Outcome {
  const outcome: Outcome = {
    reason: 'ok',
    status: sight.head?.status ?? null,
    method: 'GET',
    redirects: redirects.length ? redirects : EMPTY_LIST,
    notes: EMPTY_LIST,
    isPage: sight.views.length > 0,
    seenInBrowser: true,
    ...cause,
  };
  if (redirects.some(({ status }) => status < 300)) outcome.dropsFragment = true;
  if (page?.asksPassword && page.outline.text.length < SIGN_IN_TEXT) outcome.asksPassword = true;
  return outcome;
}

export const partlyRead = (outcome: Outcome): Outcome =>
  outcome.notes.includes('partly-read') ? outcome : { ...outcome, notes: [...outcome.notes, 'partly-read'] };

/** What the job needs of a page that works. */
export function harvest(job: ProbeJob, outcome: Outcome, sight: Sight, read: () => PageFacts): Probed {
  const needs = sight.views.length ? job.needs(outcome.redirects.at(-1)?.to ?? job.url) : undefined;
  if (needs !== 'links' && needs !== 'anchors') return { outcome };
  const facts = read();
  const anchors = facts.anchors && packAnchors(facts.anchors);
  return needs === 'links' ? { outcome: sight.shortfall ? partlyRead(outcome) : outcome, facts, anchors } : { outcome, anchors };
}
