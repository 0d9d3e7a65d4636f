// Under a limit, links are taken in batches, so that the choice never depends on which answer came back first.
import { pathOf } from '../../util/url-parts.ts';
import type { Link } from './link.ts';
import type { Plan } from './plan.ts';

/** How many more of each the limits allow. */
export interface Allowance {
  pages: number;
  links: number;
  external: number;
  unread: number;
}

/** Pages of one pattern, such as /blog/*, usually share a template, and so their faults. */
export function patternOf(url: string): string {
  const [first = '', ...rest] = pathOf(url).split('/').filter(Boolean);
  return [first.replace(/\d+/g, '0'), ...rest.map(() => '*')].join('/') + (url.includes('?') ? '?' : '');
}

export const mostLinkedFirst = (a: Link, b: Link): number => b.rank - a.rank;

/** The pages to read next, best first. `patterns` holds those already seen, and is added to. */
function pagesFirst(pages: Link[], plan: Plan, patterns: Set<string>): Link[] {
  if (plan.level === 'quick') return pages.sort((a, b) => Math.sign(a.depth) - Math.sign(b.depth));
  if (plan.level !== 'surface') return pages;
  const unseen = pages.filter(({ url }) => !patterns.has(patternOf(url)) && patterns.add(patternOf(url)));
  return unseen.length ? unseen : pages;
}

export type Readable = (link: Link) => 'page' | 'stylesheet' | undefined;

export interface Batch {
  toRead: Link[];
  toCheck: Link[];
}

/** The next batch out of the held links. It is empty when no more fit. */
export function nextBatch(held: Link[], allowance: Allowance, plan: Plan, readable: Readable, patterns: Set<string>): Batch {
  const ranked = held.sort(mostLinkedFirst);
  const pages = pagesFirst(
    ranked.filter((link) => readable(link) === 'page'),
    plan,
    patterns,
  ).slice(0, Math.max(0, allowance.pages));
  const toRead = [...pages, ...ranked.filter((link) => readable(link) === 'stylesheet')];
  if (toRead.length && held.length <= allowance.links) return { toRead, toCheck: [] };

  const reading = new Set(toRead);
  const left = { ...allowance };
  const batch: Batch = { toRead: [], toCheck: [] };
  for (const link of ranked) {
    if (left.links <= 0) break;
    const share = link.internal ? 'unread' : 'external';
    if (reading.has(link)) batch.toRead.push(link);
    else if (left[share]-- > 0) batch.toCheck.push(link);
    else continue;
    left.links--;
  }
  return batch;
}
