// The engine's report, with what the server adds to it for a monitor.

import type { Placeholder } from '../../engine/extract/placeholder.ts';
import type { Report, ReportLink } from '../../model/report.ts';
import { tally } from '../../model/summary.ts';
import { iso } from '../time.ts';
import type { PageSummary } from './page-summary.ts';

export interface RunLink extends ReportLink {
  /** When it was requested, if the verifier answered from memory. */
  checkedAt?: number;
}

/** Enough of what a crawl read to tell whether the next one saw the same site. */
export interface SiteOutline {
  /** Absent if the start URL gave no HTML page. */
  start?: PageSummary;
  pages: number;
  /** How many of the pages differ in their title or headings. */
  distinct: number;
  /** The largest group of pages that do not. */
  commonest: { signature: string; pages: number };
}

/** The run saw something else than the site that earlier runs saw, so it closes nothing. */
export interface SiteLoss {
  kind: 'holding-page' | 'pages-lost';
  message: string;
}

export interface RunReport extends Report {
  links: RunLink[];
  outline?: SiteOutline;
  /** By URL, the site's pages that showed something in place of their content. */
  placeholders?: Record<string, Placeholder>;
  loss?: SiteLoss;
  /** Says that this run takes a loss as the site's new state. */
  acceptance?: string;
}

/** A check of single links, in the shape in which regions exchange and merge their results. */
export const listReport = (links: ReportLink[], now: number): Report => ({
  version: 1,
  start: [],
  site: [],
  startedAt: iso(now),
  summary: { ...tally(links), pages: 0, complete: false, seconds: 0, requests: 0 },
  notices: [],
  links,
  notChecked: [],
});
