// Adds a document's references to the graph, and tells which links that has changed.
import type { Mark } from '../extract/document.ts';
import type { PageFacts } from '../extract/facts.ts';
import type { CrawlParts } from './context.ts';
import { FOLLOWED, KIND_BIT, type Link } from './link.ts';
import type { LinkFinder } from './link-finder.ts';

export interface Intake {
  /** New, or found in a new role or nearer the start. */
  changed: Link[];
  /** Waiting in line, and now on more pages. */
  risen: Link[];
  invalid: Link[];
  /** The pages that were first found here. */
  newPages: string[];
}

/** A link is left alone for its mark only if every page marks it. That a page is unwritten, one may say for all. */
function combined(known: Mark | undefined, mark: Mark | undefined): Mark | undefined {
  if (known === 'unwritten' || mark === 'unwritten') return 'unwritten';
  return mark && known;
}

export function takeIn(
  { graph, rules, ledger, variants }: CrawlParts,
  finder: LinkFinder,
  page: Link,
  facts: PageFacts,
  depth: number,
): Intake {
  const find = finder.in(page, facts);
  const source = graph.source(page);
  const intake: Intake = { changed: [], risen: [], invalid: [], newPages: [] };

  for (const reference of facts.references) {
    const found = find(reference);
    if (!found) continue;
    const { link } = found;
    const { kinds, pageCount, reported, mark, listed } = link;
    graph.refer(link, source, reference, found.fragment);
    if (!reported) ledger.found(link);
    link.kinds |= KIND_BIT[reference.kind];
    if (facts.type === 'sitemap' || facts.type === 'sitemap-index') link.listed = link.internal;
    else link.parent ??= page;
    if (reference.mark !== mark) {
      const said = reference.mark === 'nofollow' && !variants.heedsNofollow(link, page, facts) ? undefined : reference.mark;
      link.mark = reported ? combined(mark, said) : said;
    }
    const nearer = depth < link.depth;
    if (nearer) link.depth = depth;
    if (page.internal && !link.internal) rules.linkedFromSite(link);

    if (!found.valid) {
      if (!reported) intake.invalid.push(link);
    } else if (link.state === 'queued') {
      if (link.pageCount !== pageCount) intake.risen.push(link);
    } else if (link.kinds !== kinds || nearer || link.mark !== mark || link.listed !== listed) {
      intake.changed.push(link);
    }
    // A sitemap may have named it already, and that is no page.
    const isFirst = link.pageCount !== pageCount && pageCount === (link.depth === 0 ? 1 : 0) && link !== page;
    if (isFirst && found.valid && link.kinds & FOLLOWED && rules.readable(link)) intake.newPages.push(link.url);
  }
  return intake;
}
