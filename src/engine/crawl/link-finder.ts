// Finds a reference's link in the graph. Pages repeat the same menus, so a cache of their hrefs
// saves resolving, hashing and looking up most URLs.

import { MAX_URL_LENGTH } from '../../model/limits.ts';
import { remembered } from '../../util/remembered.ts';
import { copyOf } from '../extract/document.ts';
import type { PageFacts, PlacedReference } from '../extract/facts.ts';
import { isPlainFragment, resolver } from '../extract/resolve.ts';
import { isHarmless } from '../extract/slips.ts';
import type { CrawlContext } from './context.ts';
import type { Link } from './link.ts';
import { withoutSession } from './sessions.ts';

const MOST_CACHED = 30_000;
const ABSOLUTE = /^https?:\/\//;

export interface Found {
  link: Link;
  fragment: string;
  valid: boolean;
}

export class LinkFinder {
  readonly #context: CrawlContext;
  /** By the start of a page's URL that its hrefs depend on. */
  readonly #caches = new Map<string, Map<string, Link>>();
  #cached = 0;

  constructor(context: CrawlContext) {
    this.#context = context;
  }

  /** The returned function gives undefined for a reference that is not checked, such as `mailto:`. */
  forPage(page: Link, facts: PageFacts): (reference: PlacedReference) => Found | undefined {
    const lookUp = this.#lookUp(page, facts);
    if (facts.base !== undefined || facts.type.startsWith('sitemap')) return lookUp;
    if (this.#cached > MOST_CACHED) {
      this.#caches.clear();
      this.#cached = 0;
    }
    const { url } = page;
    const query = url.search(/[?#]/);
    const inFolder = this.#cacheFor(facts.encoding, url.slice(0, url.lastIndexOf('/', query < 0 ? url.length : query) + 1));
    const onSite = this.#cacheFor(facts.encoding, url.slice(0, url.indexOf('/', 8)));
    /** Where a bare fragment leads. */
    let own: Link | undefined;
    return (reference) => {
      const href = reference.url;
      const hash = href.indexOf('#');
      const fragment = hash < 0 ? '' : href.slice(hash + 1);
      const first = href.charCodeAt(0);
      // What starts with a space or `?` may lead to the page itself, and so differs from page to page.
      if (!(first > 32) || first === 63 || reference.route || (hash >= 0 && !isPlainFragment(fragment))) return lookUp(reference);
      if (hash === 0) {
        if (reference.kind !== 'link') return undefined;
        // With `=` in the href, a session id is taken out of the page's URL.
        if (url.includes('=')) return lookUp(reference);
        own ??= lookUp(reference)?.link;
        return own && { link: own, fragment, valid: true };
      }
      const path = hash < 0 ? href : href.slice(0, hash);
      const known = first === 47 || (first === 104 && ABSOLUTE.test(path)) ? onSite : inFolder;
      const link = known.get(path);
      if (link) return { link, fragment, valid: true };
      const found = lookUp(reference);
      // A link that was met before is likely to be met again.
      if (found?.valid && found.link.count > 0 && found.link !== page && !/\s$|^https?:(?!\/)/i.test(path)) {
        known.set(copyOf(path), found.link);
        this.#cached++;
      }
      return found;
    };
  }

  #cacheFor(encoding: string, start: string): Map<string, Link> {
    return remembered(this.#caches, `${encoding} ${start}`, () => {
      this.#cached++;
      return new Map();
    });
  }

  #lookUp(page: Link, facts: PageFacts): (reference: PlacedReference) => Found | undefined {
    const { graph, rules, rewrite } = this.#context;
    const resolve = resolver(page.url, facts.base, facts.encoding);
    return (reference) => {
      const found = resolve(reference.url);
      // `url(#blur)` and `<use href="#icon">` point inside the document itself.
      if (!found || (reference.kind !== 'link' && reference.url.trimStart().startsWith('#'))) return undefined;
      const { valid, fragment } = found;
      if (!valid && isHarmless(found.url, reference.kind)) return undefined;
      const plain = valid && reference.url.includes('=') && rules.scope.has(found.url) ? withoutSession(found.url) : found.url;
      const url = valid ? rewrite(plain) + (reference.route ? `#${fragment}` : '') : plain;
      if (url === page.url) return { link: page, fragment, valid };
      if (valid && !rules.isLink(url, page, facts)) return undefined;
      const link = graph.addIfRoom(url.length > MAX_URL_LENGTH ? `${url.slice(0, MAX_URL_LENGTH)}…` : url, valid);
      return link && { link, fragment, valid };
    };
  }
}
