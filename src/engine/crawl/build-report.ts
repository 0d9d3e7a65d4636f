// Turns a finished crawl into its report.

import type { Message } from '../../model/messages.ts';
import type { Outcome } from '../../model/outcome.ts';
import { hasTrait, type Reason, verdictOf } from '../../model/reasons.ts';
import type { Problem, Report, ReportLink } from '../../model/report.ts';
import { tally, worstFirst } from '../../model/summary.ts';
import { asNetworkFailure } from '../probe/network-outage.ts';
import { looksLikeFile } from '../verdict/kinds.ts';
import { FOLLOWED, KIND_BIT, type Link } from './link.ts';
import { notChecked } from './not-checked.ts';
import { siteDown, unseenPagesProblem } from './problems.ts';
import type { Recorder } from './recorder.ts';
import { foldCopies, mergeMasked, type ReportContext, toReportLink } from './report-link.ts';
import type { StartResult } from './start.ts';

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
}

const NOTHING_CHECKED: Problem<Message> = { kind: 'nothing-checked', message: { code: 'nothing-checked' } };

interface Survey {
  unread: string[];
  /** Pages that were requested, and turned out to be views or copies. */
  views: number;
  /** Whether any page or sitemap has a link for a person to follow. */
  hasLinks: boolean;
  partly: string[];
  /** Never requested, because their host kept asking for a pause. */
  givenUp: string[];
  /** The reasons of the own pages that ended blocked or unverified. */
  unseen: Reason[];
  ownPages: number;
  addresses: Set<string>;
}

/** What the links say about the run as a whole. */
function survey(links: Iterable<Link>, { graph, judge, mask }: ReportContext): Survey {
  const found: Survey = {
    unread: [],
    views: 0,
    hasLinks: false,
    partly: [],
    givenUp: [],
    unseen: [],
    ownPages: 0,
    addresses: new Set(),
  };
  for (const link of links) {
    const { outcome, url } = link;
    if (!outcome) continue;
    found.hasLinks ||= link.count > 0 && (link.kinds & (KIND_BIT.link | KIND_BIT.frame)) !== 0;
    if (outcome.address && link.reported) found.addresses.add(outcome.address);
    if (outcome.notes.includes('partly-read') && !outcome.redirects.length) found.partly.push(mask(url));
    if (outcome.reason === 'rate-limited' && outcome.status === null && link.reported) found.givenUp.push(mask(url));
    if (!link.internal || !(link.kinds & FOLLOWED)) continue;
    const final = outcome.redirects.length ? graph.get(outcome.redirects.at(-1)?.to as string) : link;
    const isUnread = outcome.isPage && outcome.reason === 'ok' && link.readState !== 'done' && final === link;
    if (link.readState === 'left-out') found.views++;
    else if (isUnread) found.unread.push(mask(url));
    if (!link.reported || (!outcome.isPage && (outcome.reason === 'ok' || looksLikeFile(url)))) continue;
    const { verdict, reason } = link.clean ? ({ verdict: 'ok', reason: 'ok' } as const) : judge(url, outcome, true);
    if (verdict !== 'skipped') found.ownPages++;
    // Under the `gone` policy, failures that the user chose not to count were still seen.
    if (verdict === 'blocked' || (verdict === 'unverified' && verdictOf(reason) !== 'broken')) found.unseen.push(reason);
  }
  return found;
}

export function buildReport(reportContext: ReportContext, result: CrawlResult): Report<Message> {
  const { graph, rules, mask } = reportContext;
  const { started, recorder, lostToOutage } = result;
  for (const url of lostToOutage) {
    const link = graph.getOrAdd(url);
    link.outcome = asNetworkFailure(link.outcome as Outcome);
  }

  const all: ReportLink[] = [];
  for (const link of graph.links) if (link.reported) all.push(toReportLink(link, reportContext));
  const canonicalOf = new Map([...result.copies].map(([copy, canonical]) => [mask(copy.url), mask(canonical.url)]));
  for (const [copy, canonical] of canonicalOf) if (copy === canonical) canonicalOf.delete(copy);
  if (canonicalOf.size) for (const link of all) foldCopies(link, canonicalOf);
  const links = mergeMasked(all.sort(worstFirst));
  const counts = tally(links);
  const { unread, views, hasLinks, partly, givenUp, unseen, ownPages, addresses } = survey(graph.links, reportContext);
  const hitPageLimit = recorder.pages >= rules.plan.maxPages && unread.length > 0;
  const gaps = {
    'unread-pages': unread,
    'partly-read': partly,
    'built-by-script': recorder.builtByScript.map(mask),
    'unread-sitemap': started.unreadSitemaps.map(mask),
    'given-up': givenUp,
    'network-down': lostToOutage.map(mask),
  };
  const omitted = notChecked(links, { plan: rules.plan, addresses, overflow: graph.overflow, views, gaps, hitPageLimit });
  const blind = unseenPagesProblem(unseen, ownPages);
  const problem = started.problem ?? siteDown(omitted) ?? blind ?? (counts.checked ? undefined : NOTHING_CHECKED);
  const outage: Message = { code: 'network-down', links: lostToOutage.length };
  const allBuiltByScript = recorder.pages > 0 && recorder.builtByScript.length === recorder.pages;
  const isSite = started.site.some((start) => /^https?:\/\//.test(start));
  const complete =
    !problem &&
    !allBuiltByScript &&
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
      health: problem || allBuiltByScript || (isSite && !hasLinks) ? null : counts.health,
      complete,
      seconds: result.seconds,
      requests: result.requests,
    },
    problem,
    interrupted: result.interrupted || undefined,
    notices: [...started.notices, ...(lostToOutage.length ? [outage] : [])],
    links,
    notChecked: omitted,
  };
}
