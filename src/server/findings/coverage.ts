// Which pages a run can speak for. Pure.
import type { Report, ReportLink } from '../../report/types.ts';
import { matcher } from '../../settings/patterns.ts';
import type { Settings } from '../../settings/schema.ts';
import { originOf } from '../../url-parts.ts';
import type { Gap } from '../../vocabulary.ts';
import { works } from './judge.ts';

export interface Coverage {
  /** The run reached every page that the site still links to. */
  complete: boolean;
  /** The page no longer exists at this address. */
  isGone(page: string): boolean;
  /** The run shows that the page holds no link but those that the report places on it. */
  speaksFor(page: string): boolean;
}

export const startFailed = ({ links, start }: Report): boolean => links.some((link) => start.includes(link.url) && !works(link));

const isDead = ({ verdict, reason }: ReportLink): boolean =>
  verdict !== 'ok' && (reason === 'not-found' || reason === 'soft-404');

/** `knownPages` are those that earlier runs read. */
export function coverageOf(report: Report, settings: Settings, knownPages: ReadonlyMap<string, unknown>): Coverage {
  const isExcluded = matcher([...(settings.excludePage ?? []), ...(settings.ignore ?? [])]);
  // When the whole site is down or walled off, its 404s and redirects say nothing about single pages.
  const siteIsUp = !report.problem && !startFailed(report);
  const read = new Set<string>();
  const gone = new Set<string>();
  const unread = new Set<string>();
  for (const link of report.links) {
    if (link.read) (link.notes.includes('partly-read') ? unread : read).add(link.finalUrl);
    if (isDead(link) || (works(link) && link.finalUrl !== link.url)) gone.add(link.url);
    else if (!works(link) && !isExcluded(link.url)) unread.add(link.url).add(link.finalUrl);
  }
  const lists = (gap: Gap): boolean => report.notChecked.some(({ reason }) => reason === gap);
  const sampled = (settings.level === 'quick' || settings.level === 'surface') && lists('unread-pages');
  // A page that failed may be the only way to others.
  const hidesPages = sampled || lists('unread-sitemap') || [...unread].some((url) => knownPages.has(url));
  const complete = siteIsUp && report.summary.complete && !hidesPages;
  const isGone = (page: string): boolean => siteIsUp && gone.has(page) && !read.has(page);
  // Left from before the monitor was given another address.
  const origins = new Set(report.site.map(originOf));
  const isFormer = (page: string): boolean => siteIsUp && !knownPages.has(page) && !origins.has(originOf(page));
  const isAbsent = (page: string): boolean => (complete || isFormer(page)) && !unread.has(page);
  return { complete, isGone, speaksFor: (page) => read.has(page) || isGone(page) || isExcluded(page) || isAbsent(page) };
}
