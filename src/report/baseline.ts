// Compares a report with an earlier one, by link and page together.
import { type Naming, siteRelative } from './site-relative.ts';
import type { Fixed, Place, Report, ReportLink } from './types.ts';

export { readBaseline } from './baseline-file.ts';

/** The part of a report that a comparison reads. */
export interface Baseline extends Pick<Report, 'site' | 'startedAt' | 'carried'> {
  links: (Pick<ReportLink, 'url' | 'verdict'> & { notes: readonly string[]; foundOn?: Spot[] | undefined })[];
}
type Spot = Pick<Place, 'page' | 'missingFragment' | 'since'>;

/** What is wrong at one place. A fault is a broken link or a missing fragment: only those can be fixed. */
function troubleAt(link: Baseline['links'][number], { missingFragment }: Spot): { url: string; state: string } {
  if (link.verdict === 'broken') return { url: link.url, state: 'fault' };
  if (missingFragment !== undefined) return { url: `${link.url}#${missingFragment}`, state: 'fault' };
  const notes = link.notes.filter((note) => note !== 'missing-fragment');
  return { url: link.url, state: [link.verdict, ...notes].join(' ') };
}

const keyOf = (name: Naming, state: string, url: string, page: string): string => `${state}\n${name(url)}\n${name(page)}`;

/** A start page was found on no page. */
const NOWHERE: readonly Spot[] = [{ page: '' }];

function troublesOf(baseline: Baseline): Map<string, Fixed> {
  const name = siteRelative(baseline);
  const troubles = new Map(baseline.carried?.map((one) => [keyOf(name, 'fault', one.url, one.page), one]));
  for (const link of baseline.links) {
    for (const spot of link.foundOn?.length ? link.foundOn : link.verdict === 'ok' ? [] : NOWHERE) {
      const { url, state } = troubleAt(link, spot);
      troubles.set(keyOf(name, state, url, spot.page), { url, page: spot.page, since: spot.since ?? baseline.startedAt });
    }
  }
  return troubles;
}

/** Tells whether this run saw for itself that a fault is gone. */
function witness(report: Report, name: Naming): (url: string, page: string) => boolean {
  const links = new Map(report.links.map((link) => [name(link.url), link]));
  const whole = report.links.filter((link) => link.read && !link.notes.includes('partly-read'));
  const read = new Set(whole.map((link) => name(link.finalUrl)));
  const pagesOf = new Map<ReportLink, Set<string>>();
  const stillOn = (link: ReportLink, page: string): boolean => {
    if (!pagesOf.has(link)) pagesOf.set(link, new Set(link.foundOn?.map((place) => name(place.page))));
    return pagesOf.get(link)?.has(page) === true;
  };
  return (url, page) => {
    const fragment = links.has(url) ? -1 : url.indexOf('#');
    const link = links.get(fragment < 0 ? url : url.slice(0, fragment));
    const works = link?.verdict === 'ok' || link?.verdict === 'redirect';
    if (works && fragment < 0) return true;
    if (page && links.get(page)?.reason === 'not-found') return true;
    if (!read.has(page)) return false;
    return !link || (works ? read.has(name(link.finalUrl)) : !stillOn(link, page));
  };
}

const HIDES_NO_PAGE = ['action-link', 'carries-token', 'private-address', 'unsafe-port', 'external-off'];

const sawEveryPage = ({ summary, notChecked, links }: Report): boolean =>
  summary.complete &&
  summary.pages > 0 &&
  notChecked.every(({ reason }) => HIDES_NO_PAGE.includes(reason)) &&
  links.every(
    ({ internal, verdict, reason }) => !internal || reason === 'not-found' || ['ok', 'redirect', 'skipped'].includes(verdict),
  );

/** `report` with what is new, what was known and since when, and what is fixed. Neither argument is changed. */
export function applyBaseline(report: Report, baseline: Baseline): Report {
  const name = siteRelative(report);
  const known = troublesOf(baseline);
  const met = new Set<string>();
  const sinceAt = (link: ReportLink, spot: Spot): string | undefined => {
    const { url, state } = troubleAt(link, spot);
    const key = keyOf(name, state, url, spot.page);
    met.add(key);
    return known.get(key)?.since;
  };
  const links = report.links.map((link): ReportLink => {
    if (link.verdict === 'ok' && !link.notes.length) return link;
    if (!link.foundOn?.length) return { ...link, change: sinceAt(link, NOWHERE[0] as Spot) ? 'still' : 'new' };
    const foundOn = link.foundOn.map(({ since: _, ...place }): Place => {
      const since = sinceAt(link, place);
      return since ? { ...place, since } : place;
    });
    return { ...link, foundOn, change: foundOn.every((place) => place.since) ? 'still' : 'new' };
  });

  const isGone = witness(report, name);
  // A page that a whole crawl no longer reaches would otherwise be carried for ever.
  const reached = sawEveryPage(report)
    ? new Set(report.links.flatMap((link) => [name(link.url), name(link.finalUrl)]))
    : undefined;
  const [fixed, carried]: [Fixed[], Fixed[]] = [[], []];
  for (const [key, fault] of known) {
    if (met.has(key) || !key.startsWith('fault\n')) continue;
    const [, url = '', page = ''] = key.split('\n');
    // Carried faults are read back with this report's root, which may not be the baseline's.
    if (isGone(url, page)) fixed.push(fault);
    else if (!page || !reached || reached.has(page)) carried.push({ url, page, since: fault.since });
  }
  return { ...report, links, fixed, carried };
}
