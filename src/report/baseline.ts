// Compares a report with an earlier one, by link and page together.

import type { Fixed, Place, Report, ReportLink } from '../model/report.ts';
import type { Baseline, BaselinePlace } from './baseline-file.ts';
import { fixDetector, lowCoverageOf, type ScopeSettings } from './baseline-fixed.ts';
import { siteRelative, type ToRelative } from './site-relative.ts';

/** What is wrong at one place. A fault is a broken link or a missing fragment: only those can be fixed. */
function issueAt(link: Baseline['links'][number], { missingFragment }: BaselinePlace): { url: string; state: string } {
  if (link.verdict === 'broken') return { url: link.url, state: 'fault' };
  if (missingFragment !== undefined) return { url: `${link.url}#${missingFragment}`, state: 'fault' };
  const notes = link.notes.filter((note) => note !== 'missing-fragment');
  return { url: link.url, state: [link.verdict, ...notes].join(' ') };
}

const keyOf = (name: ToRelative, state: string, url: string, page: string): string => `${state}\n${name(url)}\n${name(page)}`;

/** A start page was found on no page. */
const NO_PLACE: readonly BaselinePlace[] = [{ page: '' }];

/** Rendering places a link that is not in the page's source at line 1, column 1. */
const isRendered = ({ page, line, column }: BaselinePlace): boolean => line === 1 && column === 1 && /^https?:\/\//.test(page);

function issuesOf(baseline: Baseline): Map<string, Fixed> {
  const name = siteRelative(baseline);
  const issues = new Map(baseline.carried?.map((one) => [keyOf(name, 'fault', one.url, one.page), one]));
  for (const link of baseline.links) {
    for (const place of link.foundOn?.length ? link.foundOn : link.verdict === 'ok' ? [] : NO_PLACE) {
      const { url, state } = issueAt(link, place);
      const issue: Fixed = { url, page: place.page, since: place.since ?? baseline.startedAt };
      if (isRendered(place)) issue.rendered = true;
      issues.set(keyOf(name, state, url, place.page), issue);
    }
  }
  return issues;
}

/** `report` with what is new, what was known and since when, and what is fixed. Neither argument is changed. */
export function applyBaseline(report: Report, baseline: Baseline, scope: ScopeSettings = {}): Report {
  const name = siteRelative(report);
  const known = issuesOf(baseline);
  const matched = new Set<string>();
  const sinceAt = (link: ReportLink, place: BaselinePlace): string | undefined => {
    const { url, state } = issueAt(link, place);
    const key = keyOf(name, state, url, place.page);
    matched.add(key);
    return known.get(key)?.since;
  };
  const links = report.links.map((link): ReportLink => {
    if (link.verdict === 'ok' && !link.notes.length) return link;
    if (!link.foundOn?.length) return { ...link, change: sinceAt(link, NO_PLACE[0] as BaselinePlace) ? 'still' : 'new' };
    const foundOn = link.foundOn.map(({ since: _, ...place }): Place => {
      const since = sinceAt(link, place);
      return since ? { ...place, since } : place;
    });
    return { ...link, foundOn, change: foundOn.every((place) => place.since) ? 'still' : 'new' };
  });

  const lowCoverage = lowCoverageOf(report, baseline);
  const isFixed = lowCoverage ? () => false : fixDetector(report, scope);
  const canonicalOf = new Map(
    report.links.flatMap(({ finalUrl, copyOf }) => (copyOf ? [[name(finalUrl), copyOf] as const] : [])),
  );
  const [fixed, carried]: [Fixed[], Fixed[]] = [[], []];
  for (const [key, fault] of known) {
    if (matched.has(key) || !key.startsWith('fault\n')) continue;
    const [, url = '', page = ''] = key.split('\n');
    // It is still on the duplicate page, but is now listed only on the canonical one.
    if (canonicalOf.has(page) && matched.has(`fault\n${url}\n${name(canonicalOf.get(page) as string)}`)) continue;
    // Carried faults are read back with this report's root, which may not be the baseline's.
    const relative = { ...fault, url, page };
    if (isFixed(relative)) fixed.push(fault);
    else carried.push(relative);
  }
  if (!lowCoverage || !carried.length) return { ...report, links, fixed, carried };
  const notice = `Nothing in the baseline counts as fixed, because ${lowCoverage.why}. If the site has changed for good, write a new baseline.`;
  return { ...report, notices: [...report.notices, notice], links, fixed, carried, expected: lowCoverage.expected };
}
