// Compares a report with an earlier one, by link and page together.

import type { Fixed, Place, Report, ReportLink } from '../model/report.ts';
import { fixDetector, type Scope, shortfallOf } from './baseline-evidence.ts';
import type { Baseline, BaselinePlace } from './baseline-file.ts';
import { type Naming, siteRelative } from './site-relative.ts';

/** What is wrong at one place. A fault is a broken link or a missing fragment: only those can be fixed. */
function troubleAt(link: Baseline['links'][number], { missingFragment }: BaselinePlace): { url: string; state: string } {
  if (link.verdict === 'broken') return { url: link.url, state: 'fault' };
  if (missingFragment !== undefined) return { url: `${link.url}#${missingFragment}`, state: 'fault' };
  const notes = link.notes.filter((note) => note !== 'missing-fragment');
  return { url: link.url, state: [link.verdict, ...notes].join(' ') };
}

const keyOf = (name: Naming, state: string, url: string, page: string): string => `${state}\n${name(url)}\n${name(page)}`;

/** A start page was found on no page. */
const NOWHERE: readonly BaselinePlace[] = [{ page: '' }];

/** Rendering places a link that is not in the page's source at line 1, column 1. */
const isRendered = ({ page, line, column }: BaselinePlace): boolean => line === 1 && column === 1 && /^https?:\/\//.test(page);

function troublesOf(baseline: Baseline): Map<string, Fixed> {
  const name = siteRelative(baseline);
  const troubles = new Map(baseline.carried?.map((one) => [keyOf(name, 'fault', one.url, one.page), one]));
  for (const link of baseline.links) {
    for (const place of link.foundOn?.length ? link.foundOn : link.verdict === 'ok' ? [] : NOWHERE) {
      const { url, state } = troubleAt(link, place);
      const trouble: Fixed = { url, page: place.page, since: place.since ?? baseline.startedAt };
      if (isRendered(place)) trouble.rendered = true;
      troubles.set(keyOf(name, state, url, place.page), trouble);
    }
  }
  return troubles;
}

/** `report` with what is new, what was known and since when, and what is fixed. Neither argument is changed. */
export function applyBaseline(report: Report, baseline: Baseline, scope: Scope = {}): Report {
  const name = siteRelative(report);
  const known = troublesOf(baseline);
  const met = new Set<string>();
  const sinceAt = (link: ReportLink, place: BaselinePlace): string | undefined => {
    const { url, state } = troubleAt(link, place);
    const key = keyOf(name, state, url, place.page);
    met.add(key);
    return known.get(key)?.since;
  };
  const links = report.links.map((link): ReportLink => {
    if (link.verdict === 'ok' && !link.notes.length) return link;
    if (!link.foundOn?.length) return { ...link, change: sinceAt(link, NOWHERE[0] as BaselinePlace) ? 'still' : 'new' };
    const foundOn = link.foundOn.map(({ since: _, ...place }): Place => {
      const since = sinceAt(link, place);
      return since ? { ...place, since } : place;
    });
    return { ...link, foundOn, change: foundOn.every((place) => place.since) ? 'still' : 'new' };
  });

  const shortfall = shortfallOf(report, baseline);
  const isFixed = shortfall ? () => false : fixDetector(report, scope);
  const canonicalOf = new Map(
    report.links.flatMap(({ finalUrl, copyOf }) => (copyOf ? [[name(finalUrl), copyOf] as const] : [])),
  );
  const [fixed, carried]: [Fixed[], Fixed[]] = [[], []];
  for (const [key, fault] of known) {
    if (met.has(key) || !key.startsWith('fault\n')) continue;
    const [, url = '', page = ''] = key.split('\n');
    // It still stands on the copy, and is now listed on the canonical page alone.
    if (canonicalOf.has(page) && met.has(`fault\n${url}\n${name(canonicalOf.get(page) as string)}`)) continue;
    // Carried faults are read back with this report's root, which may not be the baseline's.
    const relative = { ...fault, url, page };
    if (isFixed(relative)) fixed.push(fault);
    else carried.push(relative);
  }
  if (!shortfall || !carried.length) return { ...report, links, fixed, carried };
  const notice = `Nothing in the baseline counts as fixed, because ${shortfall.why}. If the site has changed for good, write a new baseline.`;
  return { ...report, notices: [...report.notices, notice], links, fixed, carried, expected: shortfall.expected };
}
