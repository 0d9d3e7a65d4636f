// Variants of a page: the same address with more parameters, such as a print view, an old revision or a reply form.
// In an application that is not known, only what the pages say of themselves tells a variant from a page of its own.

import type { Cause } from '../../model/outcome.ts';
import { ownerOf } from '../../sites/applications.ts';
import { hashOf } from '../../util/hash.ts';
import { pathOf, queryOf, withoutQuery } from '../../util/url-parts.ts';
import type { PageFacts } from '../extract/facts.ts';
import { resolver } from '../extract/resolve.ts';
import { viewCause, viewOf } from '../verdict/harm.ts';
import { isReadCommand, namesCommand, namesRevision, selectsPage, tracksVisitor } from '../verdict/parameters.ts';
import type { Graph } from './graph.ts';
import type { Link } from './link.ts';

/** Variants with the same parameters are left out once SAMPLE had nothing new. Each with something new allows EARNED more. */
const SAMPLE = 10;
const EARNED = 5;
const VIEW_SEGMENT = /\/(?:history|revisions?|versions?|diffs?|compare|changes|blame|annotate|edit|print|export|raw)(?:\/|$)/i;
const NOTHING_NEW: Cause = {
  reason: 'application-view',
  evidence: 'It is one more variant of a page, and those like it brought nothing new.',
};

const pairsOf = (url: string): string[] => (url.includes('?') ? queryOf(url).split(/[&;]/).filter(Boolean) : []);
const keyOf = (pair: string): string => pair.split('=', 1)[0] as string;

function varies(pair: string): boolean {
  const key = keyOf(pair);
  if (namesRevision(key)) return true;
  return namesCommand(key) ? !isReadCommand(pair.slice(key.length + 1)) : !selectsPage(key) && !tracksVisitor(key);
}

/** The URL without the parameters that vary it. */
function baseOf(url: string): string {
  const kept = pairsOf(url).filter((pair) => !varies(pair));
  return withoutQuery(url) + (kept.length ? `?${kept.join('&')}` : '');
}

/** The names of the parameters that vary it, or '' for a URL that is not a variant. */
const variantKeyOf = (url: string): string =>
  [...new Set(pairsOf(url).flatMap((pair) => (varies(pair) ? (namesCommand(keyOf(pair)) ? pair : keyOf(pair)) : [])))]
    .sort()
    .join();

const isVariant = (url: string): boolean => url.includes('?') && variantKeyOf(url) !== '';

/** A staging site may put nofollow on every link, which then says nothing about any one. */
const marksEveryLink = ({ noindex, references }: PageFacts): boolean =>
  noindex && references.every(({ kind, mark }) => kind !== 'link' || mark === 'nofollow');

const isIndexable = (page: Link | undefined): boolean => page?.readState === 'done' && !page.noindex;

export class Variants {
  readonly #graph: Graph;
  /** By variant key: how many had nothing new, less EARNED for each that had. */
  readonly #useless = new Map<string, number>();
  readonly #fingerprints = new Map<string, Set<number>>();
  readonly #copies = new Map<Link, string>();
  #index: Link | undefined;
  /** Kept for the page whose links are being added, since each of them may ask. */
  #lastPage: { page: Link; marksEveryLink: boolean; pairs: Set<string> } | undefined;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  /** Whether nofollow on this link means that it leads to a variant. */
  nofollowMeansVariant(link: Link, page: Link, facts: PageFacts): boolean {
    if (this.#lastPage?.page !== page)
      this.#lastPage = { page, marksEveryLink: marksEveryLink(facts), pairs: new Set(pairsOf(page.url)) };
    const own = this.#lastPage;
    const added = link.internal ? pairsOf(link.url).filter((pair) => varies(pair) && !own.pairs.has(pair)) : [];
    if (!added.length || own.marksEveryLink) return false;
    const variesKnownPage = [withoutQuery(link.url), baseOf(link.url)].some((url) => this.#graph.get(url));
    return variesKnownPage || pathOf(link.url) === pathOf(page.url) || added.some((pair) => namesCommand(keyOf(pair)));
  }

  /** Asked just before an own page would be requested. */
  skipReason(link: Link): Cause | undefined {
    if (!link.url.includes('?')) return undefined;
    const owner = ownerOf(link.url, 'index', link.parent?.application);
    if (owner) this.#index ??= link;
    if (owner) return this.#index === link ? undefined : viewOf(owner.name);
    return this.#isSampled(link) && (this.#useless.get(variantKeyOf(link.url)) ?? 0) >= SAMPLE ? NOTHING_NEW : undefined;
  }

  /** Whether this own page, which was requested and works, is a view or a copy whose links should not be read. */
  leavesOut(page: Link, facts: PageFacts): boolean {
    const leftOut = this.#isView(page, facts);
    if (leftOut) this.#count(page, false);
    return leftOut;
  }

  /** Learns from an own page that was read, and from the pages that were first found on it. */
  observe(page: Link, facts: PageFacts, found: readonly string[]): void {
    const canonical = this.#canonicalOf(page, facts);
    if (canonical) this.#copies.set(page, canonical);
    const { fingerprint } = facts;
    if (fingerprint === undefined) return;
    const base = baseOf(page.url);
    const seen = this.#fingerprints.get(base) ?? new Set<number>();
    const differs = seen.size ? !seen.has(fingerprint) : page.titleHash !== this.#graph.get(base)?.titleHash;
    this.#fingerprints.set(base, seen.add(fingerprint));
    this.#count(page, differs || !found.every(isVariant));
  }

  /** Each page that was read as a copy, with its canonical page. */
  *copies(): Iterable<[copy: Link, canonical: Link]> {
    for (const [copy, url] of this.#copies) {
      const canonical = this.#graph.get(url);
      if (canonical?.readState !== 'done' || this.#copies.has(canonical)) continue;
      // A template that names the home page on every page makes no copies of it.
      if (canonical.titleHash === copy.titleHash || pathOf(url) !== '/') yield [copy, canonical];
    }
  }

  #isView(page: Link, facts: PageFacts): boolean {
    const { url } = page;
    if (facts.application && viewCause(url, facts.application)) return true;
    if (!isVariant(url)) return facts.noindex && VIEW_SEGMENT.test(pathOf(url)) && isIndexable(page.parent);
    const base = this.#graph.get(baseOf(url));
    if (base && pairsOf(url).some((pair) => namesRevision(keyOf(pair)))) return true;
    if (facts.noindex && (isIndexable(page.parent) || isIndexable(base))) return true;
    // Some templates drop the whole query from the canonical link, so the title has to agree.
    const canonical = this.#graph.get(this.#canonicalOf(page, facts) ?? '');
    return canonical?.readState === 'done' && canonical.titleHash === hashOf(facts.title ?? '');
  }

  /** Undefined when the page is its own. */
  #canonicalOf(page: Link, { canonical, base, encoding }: PageFacts): string | undefined {
    if (canonical === undefined || canonical === page.url) return undefined;
    const url = resolver(page.url, base, encoding)(canonical)?.url;
    return url === page.url ? undefined : this.#graph.get(url ?? '')?.url;
  }

  /** Only variants linked from their own page, or from a variant with the same key. Any other was linked by an editor. */
  #isSampled({ url, parent }: Link): boolean {
    if (!parent || !isVariant(url)) return false;
    if (baseOf(parent.url) !== baseOf(url) && variantKeyOf(parent.url) !== variantKeyOf(url)) return false;
    return this.#graph.get(baseOf(url))?.readState === 'done';
  }

  #count(page: Link, isUseful: boolean): void {
    if (!this.#isSampled(page)) return;
    const kind = variantKeyOf(page.url);
    this.#useless.set(kind, (this.#useless.get(kind) ?? 0) + (isUseful ? -EARNED : 1));
  }
}
