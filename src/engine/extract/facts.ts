// What a crawl keeps of a page, stylesheet or sitemap: one plain value, with no functions, that can be stored or sent to
// another thread.
import { stableHashOf } from '../../util/hash.ts';
import { pathOf, withoutQuery } from '../../util/url-parts.ts';
import { type Document, locator, type Reference } from './document.ts';
import { markEditors } from './editors/mark-editors.ts';
import { elementText } from './element-text.ts';
import { Page } from './html.ts';
import { charactersBetween } from './markup.ts';
import { outlineOf } from './outline.ts';
import { type Placeholder, placeholderOf } from './placeholder.ts';
import { markSilenced } from './silence.ts';
import { textBefore } from './text-before.ts';

export interface PlacedReference extends Reference {
  line: number;
  column: number;
  /** For a document that is not HTML, in place of `markup`. */
  text?: string;
}

export interface PageFacts {
  type: Document['type'];
  encoding: string;
  base: string | undefined;
  /** In document order. */
  references: PlacedReference[];
  /** The fragments that lead somewhere. Absent when they cannot be known. */
  anchors: string[] | undefined;
  title: string | undefined;
  /** The first few top headings. */
  headings: string[];
  /** The href of its canonical link. */
  canonical: string | undefined;
  noindex: boolean;
  /** The name of the known application that made it. */
  application: string | undefined;
  builtByScript: boolean;
  placeholder: Placeholder | undefined;
  /** The length of its source, in bytes or in characters. */
  size: number;
  /** The length of its own text, without menus and footers. Only for a start page, since it takes a slower pass. */
  textLength: number | undefined;
  /** The hrefs of the RSS and Atom feeds that it names. Only for a start page. */
  feeds?: string[];
  /** Equal for pages with the same content. It needs that pass too, so only a page that has or is a variant gets one. */
  fingerprint: number | undefined;
}

export const textOf = ({ markup, element, text }: PlacedReference): string =>
  text ?? (markup && element >= 0 ? elementText(markup.source, element, markup.isBytes) : '');

export const textBeforeOf = ({ markup, element, textBefore: given }: PlacedReference): string =>
  given ?? (markup && element >= 0 ? textBefore(markup.source, element, markup.isBytes) : '');

export const columnOf = ({ markup, offset, column }: PlacedReference): number =>
  markup ? 1 + charactersBetween(markup, offset - column + 1, offset) : column;

/** Hashes words and link targets in any order, so that a re-sorted list is equal. A query may hold a session id. */
function fingerprintOf(text: string, references: readonly Reference[]): number {
  const targets = references.map(({ url, kind }) => (kind === 'link' ? withoutQuery(url) : url));
  let sum = 0;
  for (const part of new Set([...text.split(' '), ...targets])) sum = (sum + stableHashOf(part)) % 2 ** 30;
  return sum;
}

function hasVariants(url: string, references: readonly Reference[]): boolean {
  if (url.includes('?')) return true;
  const name = `${pathOf(url).replace(/^.*\/(?=.)/, '')}?`;
  return references.some(({ url, kind }) => kind === 'link' && url.includes('?') && (url.startsWith('?') || url.includes(name)));
}

const MOST_FEEDS = 2;
const FEED_LINK = /^<link\s[^>]*application\/(?:rss|atom)\+xml/i;

const feedsIn = ({ references, source }: Document): string[] =>
  references
    .flatMap(({ url, element }) => (element >= 0 && FEED_LINK.test(source.slice(element, element + 1000)) ? url : []))
    .slice(0, MOST_FEEDS);

/** Adds the place to each reference itself, since a large site has millions. */
function placed(document: Document): PlacedReference[] {
  const { source } = document;
  markSilenced(document);
  const locate = locator(source);
  const markup = document instanceof Page ? document.markup : undefined;
  for (const reference of document.references as PlacedReference[]) {
    const { line, column } = locate(reference.offset);
    reference.line = line;
    reference.column = column;
    if (markup) reference.markup = markup;
    else reference.text = document.textOf(reference);
  }
  return document.references as PlacedReference[];
}

/** `page` is the HTML behind a document that is not a `Page` itself, such as what a browser showed. */
export function factsOf(document: Document, url: string, isStart = false, page?: Page): PageFacts {
  const html = page ?? (document instanceof Page ? document : undefined);
  const { type, encoding, base, anchors, source, builtByScript = false } = document;
  const text = (): string => (html?.outline ?? outlineOf(source)).text;
  if (document instanceof Page) markEditors(document, url);
  return {
    type,
    encoding,
    base,
    references: placed(document),
    anchors,
    title: html?.title,
    headings: html?.headingTexts ?? [],
    canonical: html?.canonical,
    noindex: html?.noindex ?? false,
    application: html?.application?.name,
    builtByScript,
    placeholder: (html && placeholderOf(html)) ?? (builtByScript ? 'script' : undefined),
    size: source.length,
    textLength: isStart && html ? text().length : undefined,
    feeds: isStart && html ? feedsIn(document) : undefined,
    fingerprint: html && hasVariants(url, document.references) ? fingerprintOf(text(), document.references) : undefined,
  };
}
