// Adds a document's references to the graph, and tells which links that has changed.
import type { Mark } from '../extract/document.ts';
import type { PageFacts } from '../extract/facts.ts';
import type { CrawlContext } from './context.ts';
import { FOLLOWED, KIND_BIT, type Link } from './link.ts';
import type { LinkFinder } from './link-finder.ts';

export interface LinkChanges {
  /** New, or found as another kind, with another mark or nearer the start. */
  changed: Link[];
  /** Queued, and now on more pages. */
  reranked: Link[];
  invalid: Link[];
  /** The pages that were first found here. */
  newPages: string[];
}

/** A mark holds only if every page gives it, except `unwritten`, for which one page is enough. */
function combined(known: Mark | undefined, mark: Mark | undefined): Mark | undefined {
  if (known === 'unwritten' || mark === 'unwritten') return 'unwritten';
  return mark && known;
}

export function addReferences(
  { graph, rules, recorder, variants }: CrawlContext,
  finder: LinkFinder,
  page: Link,
  facts: PageFacts,
  depth: number,
): LinkChanges {
  const find = finder.forPage(page, facts);
  const source = graph.referrerOf(page, facts.size);
  const changes: LinkChanges = { changed: [], reranked: [], invalid: [], newPages: [] };

  for (const reference of facts.references) {
    if (reference.silenced) recorder.silenced.add(source.label);
    const found = reference.silenced ? undefined : find(reference);
    if (!found) continue;
    const { link } = found;
    const { kinds, pageCount, reported, mark, listed } = link;
    const ignoresFragment = found.fragment && rules.filter.ignoresFragment?.(link.url, found.fragment);
    if (ignoresFragment) recorder.silenced.add(source.label);
    graph.addReference(link, source, reference, ignoresFragment ? '' : found.fragment);
    if (!reported) recorder.found(link);
    link.kinds |= KIND_BIT[reference.kind];
    if (facts.type === 'sitemap' || facts.type === 'sitemap-index') link.listed = link.internal;
    else link.parent ??= page;
    if (reference.mark !== mark) {
      const kept =
        reference.mark === 'nofollow' && !variants.nofollowMeansVariant(link, page, facts) ? undefined : reference.mark;
      link.mark = reported ? combined(mark, kept) : kept;
    }
    const nearer = depth < link.depth;
    if (nearer) link.depth = depth;
    if (page.internal && !link.internal) rules.markLinkedFromSite(link);

    if (!found.valid) {
      if (!reported) changes.invalid.push(link);
    } else if (link.state === 'queued') {
      if (link.pageCount !== pageCount) changes.reranked.push(link);
    } else if (!reported || link.kinds !== kinds || nearer || link.mark !== mark || link.listed !== listed) {
      changes.changed.push(link);
    }
    // A sitemap that lists the link is already in its page count.
    const isFirst = link.pageCount !== pageCount && pageCount === (link.depth === 0 ? 1 : 0) && link !== page && !link.given;
    if (isFirst && found.valid && link.kinds & FOLLOWED && rules.readAs(link)) changes.newPages.push(link.url);
  }
  return changes;
}
