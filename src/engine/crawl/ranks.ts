import type { Link } from './link.ts';

const ID_SPAN = 2 ** 24;

/** A link's priority: the higher, the sooner. It never falls. */
export type Ranking = (link: Link, isPage: boolean) => number;

/** The links on the most pages go first, and ties in document order. */
export function ranking(mayBeCut: boolean, lastRead?: ReadonlyMap<string, number>): Ranking {
  const byAge = [...(lastRead ?? [])].sort(([, a], [, b]) => a - b);
  const age = new Map(byAge.map(([url], index) => [url, index + 1]));
  return (link, isPage) => {
    // Below every other link, so that each page's links are checked before time goes to the next page.
    if (isPage && age.size) return 1 / ((age.get(link.url) ?? 0) * ID_SPAN + link.id + 1);
    // Without a limit, pages win ties, so that links to other hosts are found early.
    return ((link.pageCount || 1) * 2 + (isPage && !mayBeCut ? 1 : 0)) * ID_SPAN - link.id;
  };
}
