// Which pages a run covered, and why a link is no longer seen on them. Pure.

import { Scope } from '../../../engine/probe/scope.ts';
import { type Gap, hasTrait, REASONS, type Reason } from '../../../model/reasons.ts';
import type { Report, ReportLink } from '../../../model/report.ts';
import { matcher } from '../../../model/settings/patterns.ts';
import type { Settings } from '../../../model/settings/schema.ts';
import { originOf } from '../../../util/url-parts.ts';
import type { CloseReason } from '../../store/schema/enums.ts';
import type { StoredOutline } from '../../store/schema/monitors.ts';
import { DAY } from '../../store/time.ts';
import { type RunReport, works } from './report.ts';

/** What a monitor knew of its site before a run. */
export interface SiteMemory {
  settings: Settings;
  /** When each page was last read. */
  pages: ReadonlyMap<string, number>;
  /** Since when a page has shown a placeholder. */
  placeholders: ReadonlyMap<string, number>;
  outline: StoredOutline | null;
  narrowedAt: number;
  viewChangedAt: number;
}

export interface Coverage {
  /** The run reached every page that the site still links to. */
  complete: boolean;
  /** The address is no longer one of the pages that the monitor reads. */
  isFormerPage(url: string): boolean;
  /** Since when each page has shown a placeholder; 0 if that is its ordinary content. */
  placeholders: ReadonlyMap<string, number>;
  /** The pages whose placeholder is still assumed to be temporary. */
  hiddenPages: string[];
  /** The link answers with a maintenance notice, which does not show that it works. */
  showsNotice(link: ReportLink): boolean;
  /** The run skipped the link, and will go on doing so. */
  leavesOut(link: ReportLink): boolean;
  /** The run did not look for the fragments that links to it name. */
  skipsFragments(link: ReportLink): boolean;
  /** Why a link that the report does not place on this page is no longer there. Undefined if the run cannot tell. */
  closingOn(page: string, url: string): Exclude<CloseReason, 'works'> | undefined;
}

/** Of a check that read no page of the site. */
export const NO_COVERAGE: Coverage = {
  complete: false,
  isFormerPage: () => false,
  placeholders: new Map(),
  hiddenPages: [],
  showsNotice: () => false,
  leavesOut: () => false,
  skipsFragments: () => false,
  closingOn: () => undefined,
};

/** These end a run at a point that differs from one run to the next. */
const STOPS: readonly Reason[] = REASONS.filter((reason) => hasTrait(reason, 'stop'));
/** After this long, a placeholder is the page's content. */
const MAX_PLACEHOLDER_AGE = 7 * DAY;

export const startFailed = ({ links, start }: Report): boolean => links.some((link) => start.includes(link.url) && !works(link));

/** When the whole site is down or blocked, its 404s and redirects say nothing about single pages. */
export const sawSite = (report: RunReport): boolean => !report.problem && !report.loss && !startFailed(report);

const hasGap = ({ notChecked }: Report, ...reasons: (Reason | Gap)[]): boolean =>
  notChecked.some(({ reason }) => reasons.includes(reason));

const isSampled = (report: Report, { level }: Settings): boolean =>
  (level === 'quick' || level === 'surface') && hasGap(report, 'unread-pages');

/** A limit or a stop kept the run from pages that it would have read. */
export const isCutShort = (report: Report, settings: Settings): boolean =>
  isSampled(report, settings) ||
  hasGap(report, 'over-limit', ...STOPS) ||
  (hasGap(report, 'unread-pages') && report.summary.pages >= (settings.maxPages ?? Number.POSITIVE_INFINITY));

const isDead = ({ verdict, reason }: ReportLink): boolean =>
  verdict !== 'ok' && verdict !== 'skipped' && ['not-found', 'soft-404', 'unwritten-page'].includes(reason);

const isLeftOut = ({ verdict, reason, temporary }: ReportLink): boolean =>
  verdict === 'skipped' && reason !== 'over-limit' && !STOPS.includes(reason) && !temporary;

export interface ClassifiedPages {
  read: Set<string>;
  /** Not found, or redirected. */
  gone: Set<string>;
  movedTo: Map<string, string>;
  /** They failed, were read only in part, or show a placeholder. */
  failed: Set<string>;
  /** A limit or a stop came first. */
  unreached: Set<string>;
  /** Skipped by a setting or a guard. */
  leftOut: Set<string>;
  /** They work, but lie beyond the depth, the folders or the page limit, or turned out to be views. */
  unfollowed: Set<string>;
}

/** Classifies each URL of the report as if it were a page. */
export function classifyPages(
  report: Report,
  { settings }: SiteMemory,
  isPlaceholder: (url: string) => boolean = () => false,
): ClassifiedPages {
  const pages: ClassifiedPages = {
    ...{ read: new Set(), gone: new Set(), movedTo: new Map(), failed: new Set() },
    ...{ unreached: new Set(), leftOut: new Set(), unfollowed: new Set() },
  };
  const hasUnread = hasGap(report, 'unread-pages', 'application-view');
  for (const link of report.links) {
    const { url, finalUrl } = link;
    if (isPlaceholder(finalUrl)) {
      pages.failed.add(url).add(finalUrl);
      continue;
    }
    if (link.read) (link.notes.includes('partly-read') ? pages.failed : pages.read).add(finalUrl);
    if (finalUrl !== url && link.read) pages.movedTo.set(url, finalUrl);
    if (isDead(link) || (works(link) && finalUrl !== url)) pages.gone.add(url);
    // With the site's own links turned off, its pages are skipped as links and still read.
    else if (link.verdict === 'skipped' && link.read) continue;
    else if (link.verdict === 'skipped') (isLeftOut(link) ? pages.leftOut : pages.unreached).add(url);
    else if (!works(link)) pages.failed.add(url).add(finalUrl);
    else if (!link.read && (link.internal ? hasUnread : !settings.followExternal)) pages.unfollowed.add(url);
  }
  return pages;
}

/** A page that has had a sign-in form for as long as it is known is a sign-in page. */
function placeholdersOf({ placeholders = {}, acceptance }: RunReport, memory: SiteMemory, now: number): Map<string, number> {
  const isNew = (url: string): boolean => placeholders[url] === 'notice' || (memory.outline !== null && memory.pages.has(url));
  const urls = Object.keys(placeholders).filter((url) => placeholders[url] !== 'script');
  return new Map(urls.map((url) => [url, acceptance ? 0 : (memory.placeholders.get(url) ?? (isNew(url) ? now : 0))]));
}

export function coverageOf(report: RunReport, memory: SiteMemory, now: number): Coverage {
  if (report.loss) return NO_COVERAGE;
  const { settings, pages: known, narrowedAt, viewChangedAt } = memory;
  const isExcluded = matcher([...(settings.excludePage ?? []), ...(settings.ignore ?? [])]);
  const scope = new Scope(settings.exactHost, settings.within);
  const placeholders = placeholdersOf(report, memory, now);
  const isPlaceholder = (url: string): boolean => now - (placeholders.get(url) ?? 0) < MAX_PLACEHOLDER_AGE;
  const { read, gone, failed, unreached, leftOut, unfollowed } = classifyPages(report, memory, isPlaceholder);
  const hasUnreadKnownPage = (...sets: Set<string>[]): boolean =>
    sets.some((urls) => [...urls].some((url) => known.has(url) && !read.has(url)));
  const lastReadBefore = (page: string, time: number): boolean => (known.get(page) ?? 0) < time;

  const siteIsUp = sawSite(report);
  // A page that was not read may be the only way to others.
  const hidesPages = hasGap(report, 'unread-sitemap') || hasUnreadKnownPage(failed, unreached);
  const complete = siteIsUp && report.summary.complete && !isSampled(report, settings) && !hidesPages;
  const leavesPagesOut = hasUnreadKnownPage(leftOut, unfollowed);
  const endedAtLimit = siteIsUp && isCutShort(report, settings) && !hasGap(report, ...STOPS);
  const justNarrowed = endedAtLimit && [...known.values()].every((at) => at < narrowedAt);
  const origins = new Set(report.site.map(originOf));

  function closingOn(page: string, url: string): ReturnType<Coverage['closingOn']> {
    if (read.has(page)) {
      const viewDiffers = report.placeholders?.[page] === 'script' || lastReadBefore(page, viewChangedAt);
      // A sitemap's entries outside the folders are not listed as links.
      const outsideFolders = lastReadBefore(page, narrowedAt) && !scope.isWithin(url);
      return viewDiffers || outsideFolders ? 'excluded' : 'removed';
    }
    if (isExcluded(page)) return 'excluded';
    if (!siteIsUp || failed.has(page)) return undefined;
    if (gone.has(page)) return 'removed';
    if (leftOut.has(page) || (!known.has(page) && !origins.has(originOf(page)))) return 'excluded';
    if ((complete || endedAtLimit) && lastReadBefore(page, narrowedAt)) return 'excluded';
    if (!complete || unreached.has(page)) return undefined;
    return leavesPagesOut || unfollowed.has(page) ? 'excluded' : 'removed';
  }

  return {
    complete,
    isFormerPage: (url) => siteIsUp && !read.has(url) && (gone.has(url) || leftOut.has(url) || (complete && unfollowed.has(url))),
    placeholders,
    hiddenPages: [...placeholders.keys()].filter(isPlaceholder).sort(),
    showsNotice: ({ finalUrl }) => report.placeholders?.[finalUrl] === 'notice' && isPlaceholder(finalUrl),
    leavesOut: (link) => isLeftOut(link) || (justNarrowed && link.reason === 'over-limit'),
    skipsFragments: (link) => !link.read && (link.internal || !settings.externalFragments),
    closingOn,
  };
}
