// Adds a document's references to the graph, and tells which links that has changed.
import type { Document } from '../extract/document.ts';
import { resolver } from '../extract/resolve.ts';
import { FOLLOWED, KIND_BIT, type Link } from './link.ts';
import type { CrawlParts } from './parts.ts';
import { MAX_URL_LENGTH } from './plan.ts';
import { withoutSession } from './sessions.ts';

export interface Intake {
  /** New, or found in a new role or nearer the start. */
  changed: Link[];
  /** Waiting in line, and now on more pages. */
  risen: Link[];
  invalid: Link[];
  /** The pages that were first found here. */
  newPages: string[];
}

export function takeIn({ graph, rules, ledger, rewrite }: CrawlParts, page: Link, document: Document, depth: number): Intake {
  const resolve = resolver(page.url, document.base, document.encoding);
  const source = graph.source(page, document);
  const intake: Intake = { changed: [], risen: [], invalid: [], newPages: [] };

  for (const reference of document.references) {
    const found = resolve(reference.url);
    // `url(#blur)` and `<use href="#icon">` point inside the document itself.
    if (!found || (reference.kind !== 'link' && reference.url.trimStart().startsWith('#'))) continue;
    const plain = found.url.includes('=') && found.valid && rules.scope.has(found.url) ? withoutSession(found.url) : found.url;
    const url = found.valid ? rewrite(plain) + (reference.route ? `#${found.fragment}` : '') : plain;
    const link =
      url === page.url
        ? page
        : (!found.valid || rules.counts(url, page, document)) &&
          graph.admit(url.length > MAX_URL_LENGTH ? `${url.slice(0, MAX_URL_LENGTH)}…` : url, found.valid);
    if (!link) continue;
    const { kinds, pageCount, reported } = link;
    graph.refer(link, source, reference, found.fragment);
    if (!reported) ledger.found(link);
    link.kinds |= KIND_BIT[reference.kind];
    const nearer = depth < link.depth;
    if (nearer) link.depth = depth;
    if (page.internal && !link.internal) rules.linkedFromSite(link);

    if (!found.valid) {
      if (!reported) intake.invalid.push(link);
    } else if (link.state === 'queued') {
      if (link.pageCount !== pageCount) intake.risen.push(link);
    } else if (link.kinds !== kinds || nearer) {
      intake.changed.push(link);
    }
    // A sitemap may have named it already, and that is no page.
    const isFirst = link.pageCount !== pageCount && pageCount === (link.depth === 0 ? 1 : 0) && link !== page;
    if (isFirst && found.valid && link.kinds & FOLLOWED && rules.readable(link)) intake.newPages.push(link.url);
  }
  return intake;
}
