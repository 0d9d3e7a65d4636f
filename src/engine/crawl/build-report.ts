// Turns a finished crawl into its report.

import type { Message } from '../../model/messages.ts';
import type { Outcome } from '../../model/outcome.ts';
import { hasTrait } from '../../model/reasons.ts';
import type { Problem, Report, ReportLink } from '../../model/report.ts';
import { tally, worstFirst } from '../../model/summary.ts';
import { originOf } from '../../util/url-parts.ts';
import { asNetworkFailure } from '../probe/network-outage.ts';
import type { Link } from './link.ts';
import { notChecked } from './not-checked.ts';
import { siteDown, unseenPagesProblem } from './problems.ts';
import type { Recorder } from './recorder.ts';
import { foldCopies, mergeMasked, type ReportContext, toReportLink } from './report-link.ts';
import type { StartResult } from './start.ts';
import { survey } from './survey.ts';

export interface CrawlResult {
  started: StartResult;
  recorder: Recorder;
  /** The links to other sites that failed because this machine's network is down. */
  lostToOutage: readonly string[];
  copies: Iterable<[copy: Link, canonical: Link]>;
  startedAt: Date;
  seconds: number;
  requests: number;
  interrupted: boolean;
  keptNamesFromProxy: boolean;
  /** It is one of several steps, so what it has not met may be in another. */
  isPartOfSite: boolean;
  /** The own links that gave what a made-up address gives. */
  catchAllLinks: readonly string[];
}

const NOTHING_CHECKED: Problem<Message> = { kind: 'nothing-checked', message: { code: 'nothing-checked' } };

const plainlyWorks = ({ clean, places, outcome }: Link): boolean =>
  clean && !places && outcome?.reason === 'ok' && outcome.method !== null && !outcome.redirects.length;

/** The graph gives up its working links as they go into the report, since both at once would take half as much memory again. */
function reportLinks(reportContext: ReportContext, copies: CrawlResult['copies']): ReportLink[] {
  const { graph, mask } = reportContext;
  const canonicalOf = new Map([...copies].map(([copy, canonical]) => [mask(copy.url), mask(canonical.url)]));
  for (const [copy, canonical] of canonicalOf) if (copy === canonical) canonicalOf.delete(copy);
  const links: ReportLink[] = [];
  // The other links go first, since a redirect looks its target up.
  for (const link of graph.links) {
    // A link that is still in the graph would otherwise keep its released parent alive.
    if (plainlyWorks(link)) link.parent = undefined;
    else if (link.reported) links.push(toReportLink(link, reportContext));
  }
  for (const link of graph.links) {
    if (!link.reported || !plainlyWorks(link)) continue;
    links.push(toReportLink(link, reportContext));
    graph.release(link);
  }
  if (canonicalOf.size) for (const link of links) foldCopies(link, canonicalOf);
  return mergeMasked(links.sort(worstFirst));
}

export function buildReport(reportContext: ReportContext, result: CrawlResult): Report<Message> {
  const { graph, rules, mask } = reportContext;
  const { started, recorder, lostToOutage } = result;
  for (const url of lostToOutage) {
    const link = graph.getOrAdd(url);
    link.outcome = asNetworkFailure(link.outcome as Outcome);
  }

  const { unread, unreadStyles, views, hasLinks, partlyRead, givenUp, unseen, ownPages, addresses } = survey(reportContext);
  const unmatchedPatterns = result.isPartOfSite ? [] : rules.filter.unmatchedLikeRegex(graph.links);
  const links = reportLinks(reportContext, result.copies);
  if (recorder.silenced.size)
    for (const link of links) if (link.read && recorder.silenced.has(link.finalUrl)) link.silencesLinks = true;
  const counts = tally(links);
  const hitPageLimit = recorder.pages >= rules.plan.maxPages && unread.length > 0;
  const gaps = {
    'unread-pages': unread,
    'unread-stylesheets': unreadStyles,
    'partly-read': partlyRead,
    'built-by-script': recorder.builtByScript.map(mask),
    'unread-sitemap': started.unreadSitemaps.map(mask),
    silenced: [...recorder.silenced],
    'given-up': givenUp,
    'network-down': lostToOutage.map(mask),
  };
  const omitted = notChecked(links, { plan: rules.plan, addresses, overflow: graph.overflow, views, gaps, hitPageLimit });
  const problem =
    started.problem ??
    siteDown(omitted) ??
    unseenPagesProblem(unseen, ownPages) ??
    (counts.checked ? undefined : NOTHING_CHECKED);
  const notices = [...started.notices];
  if (lostToOutage.length) notices.push({ code: 'network-down', links: lostToOutage.length });
  for (const unmatched of unmatchedPatterns) notices.push({ code: 'pattern-like-regex', ...unmatched });
  if (result.keptNamesFromProxy) notices.push({ code: 'names-kept-from-proxy' });
  const [catchAll] = result.catchAllLinks;
  if (catchAll) notices.push({ code: 'answers-every-path', site: `${originOf(catchAll)}/` });
  const isSite = started.site.some((start) => /^https?:\/\//.test(start));
  const isAll = (pages: number): boolean => pages > 0 && pages === recorder.pages;
  const isHolding = isSite && isAll(recorder.holdingPages);
  if (isHolding) notices.push({ code: 'holding-page' });
  const sawNoContent = isHolding || isAll(recorder.builtByScript.length);
  const complete =
    !problem &&
    !sawNoContent &&
    !result.interrupted &&
    !hitPageLimit &&
    !omitted.some(({ reason }) => hasTrait(reason, 'cuts-run'));

  return {
    version: 1,
    start: started.starts.map(mask),
    site: started.site,
    startedAt: result.startedAt.toISOString(),
    summary: {
      pages: recorder.pages,
      ...counts,
      health: problem || sawNoContent || (isSite && !hasLinks) ? null : counts.health,
      complete,
      seconds: result.seconds,
      requests: result.requests,
    },
    problem,
    interrupted: result.interrupted || undefined,
    notices,
    links,
    notChecked: omitted,
  };
}
