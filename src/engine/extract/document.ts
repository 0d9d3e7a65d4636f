import type { Kind, Region } from '../../model/vocabulary.ts';
import type { Markup } from './markup.ts';

/**
 * What a page says of a link: robots should not follow it, a script submits it, it leads to a wiki page that nobody has
 * written, or to one of the application's own views.
 */
export type Mark = 'nofollow' | 'submits' | 'unwritten' | 'view';

/** A link as it stands in a document. */
export interface Reference {
  /** As written, with entities and escapes decoded. */
  url: string;
  kind: Kind;
  /** Where the URL starts in the source. */
  offset: number;
  /** Where the element starts whose text names this link, or -1. */
  element: number;
  /** `factsOf` fills these three in. The column counts as the offsets do: `columnOf` gives it in characters. */
  line?: number;
  column?: number;
  /** Its page. Most links are never reported, so their text is read from it late. */
  markup?: Markup;
  /** What the document says, where `url` had to be worked out from it. */
  href?: string;
  /** Only in HTML. */
  region?: Region;
  /** The address of the editor that holds it. */
  edit?: string;
  /** The words before it, where there is no `markup` to read them from. */
  textBefore?: string;
  /** For an image with several addresses: its main one, as written, and the same for each of them. */
  image?: string;
  mark?: Mark;
  /** A comment or an attribute says not to check it. */
  silenced?: true;
  /** In a source file: `url` is a name and no URL, so nothing in it is escaped. */
  isName?: boolean;
  /** In a source file, how it is written if not as a plain link: `html`, `component`, `import`, or a generator's own syntax. */
  syntax?: string;
  /** Other sites load it when the page is shared; the page itself does not. */
  forOthers?: true;
  /** Its fragment is a route of an application, and so names a page of its own. Only rendering sets this. */
  route?: true;
  /** For an entry of a sitemap or a feed: when it says that the page last changed, in milliseconds since 1970. */
  modified?: number;
  /** In a notebook: the number of its cell, from 1. */
  cell?: number;
}

/** A page, stylesheet or sitemap, read for its links. Its strings may be slices that keep the whole source alive. */
export interface Document {
  type: 'page' | 'stylesheet' | 'sitemap' | 'sitemap-index';
  /** What the offsets point into. For a `Page` that was made by `markupOf`, it may be bytes. */
  source: string;
  encoding: string;
  /** In document order. */
  references: Reference[];
  /** The href of `<base>`. */
  base?: string;
  /** The fragments that lead somewhere. Absent when they cannot be known. */
  anchors?: string[];
  /** Its links are written by script, so they are not in the source. */
  builtByScript?: boolean;
  /** In a source file: the offsets of addresses that a template or script computes, and of syntax that was not understood. */
  computed?: number[];
  unread?: number[];
  /** Asked only for links that may be reported, since most never are. */
  textOf(reference: Reference): string;
}

export interface Position {
  line: number;
  column: number;
}

/** Turns offsets into lines and columns, both from 1. Offsets that rise cost one pass over the source in all. */
export function locator(source: string): (offset: number) => Position {
  const newline = source.includes('\n') ? '\n' : '\r';
  let line = 1;
  let lineStart = 0;
  let lineEnd = source.indexOf(newline);
  return (offset) => {
    while (offset < lineStart) {
      lineEnd = lineStart - 1;
      lineStart = lineEnd ? source.lastIndexOf(newline, lineEnd - 1) + 1 : 0;
      line--;
    }
    while (lineEnd >= 0 && lineEnd < offset) {
      lineStart = lineEnd + 1;
      lineEnd = source.indexOf(newline, lineStart);
      line++;
    }
    return { line, column: offset - lineStart + 1 };
  };
}

/** A copy that does not keep the string it was cut from alive, as V8's slices of 13 characters and more do. */
export const copyOf = (text: string): string => (text.length < 13 ? text : [text[0], text.slice(1)].join(''));
