import type { Link } from './link.ts';

const ID_SPAN = 2 ** 24;
const LARGE_SITE = 5000;

/** A link's priority: the higher, the sooner. It never falls. */
export type Ranking = (link: Link, isPage: boolean) => number;

/** The links on the most pages go first, and ties in document order. */
export function ranking(mayBeCut: boolean, lastRead?: ReadonlyMap<string, number>): Ranking {
  const byAge = [...(lastRead ?? [])].sort(([, a], [, b]) => a - b);
  const age = new Map(byAge.map(([url], index) => [url, index + 1]));
  return (link, isPage) => {
    // Below every other link, so that each page's links are checked before time goes to the next page.
    if (isPage && age.size) return 1 / ((age.get(link.url) ?? 0) * ID_SPAN + link.id + 1);
    // Without a limit, pages win ties, so that links to other hosts are found early. On a large site the other links do, or the
    // places of all its images would be kept until the last page.
    const winsTies = !mayBeCut && (link.id < LARGE_SITE ? isPage : !isPage);
    return ((link.pageCount || 1) * 2 + (winsTies ? 1 : 0)) * ID_SPAN - link.id;
  };
}

const [PAGE_SPAN, TIER_SPAN] = [ID_SPAN * 8, 2 ** 48];

interface InStep {
  isPage: boolean;
  pagesRead: number;
  /** For a page that the round handed to the step: its position among those. */
  order?: number;
  isChanged?: boolean;
}

/**
 * In a step, the links of the page that was read last go first, so that pages are finished soon after they are read. Links that
 * lead to no more links go before changed pages, and those before other pages.
 */
export function stepRank(link: Link, { isPage, pagesRead, order = 0, isChanged }: InStep): number {
  if (isPage && isChanged) return 3 * TIER_SPAN - order;
  if (isPage && !link.parent) return TIER_SPAN - order;
  return (isPage ? 1 : 3) * TIER_SPAN + (pagesRead + 1) * PAGE_SPAN + Math.min(link.pageCount, 7) * ID_SPAN - link.id;
}
