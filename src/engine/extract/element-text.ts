import { decodeHTML } from 'entities/decode';
import { decodePiece, spanFor } from './markup.ts';
import { Tags } from './tags.ts';

const LONGEST_TEXT = 200;
/** How far to look for an element's end, so that a page of unclosed tags costs no more than any other. */
const WINDOW = 4000;
/** Most links hold a few ASCII words and nothing else. */
const PLAIN_LINK = /<a(?: [a-z-]{1,20}="[^"]{0,300}"){1,6}>(?! )((?:[!-%'-;=-~]| (?![ <])){1,200})<\/a>/y;
const BREAKS = new Set(['br', 'p', 'div', 'li', 'td', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6']);

const ODD_SPACE = /\s\s+|[^\S ]/g;

export const oneSpaced = (text: string): string => (text.search(ODD_SPACE) < 0 ? text : text.replace(ODD_SPACE, ' '));

/** Text as a person reads it: on one line, and not endless. */
export function tidy(text: string): string {
  const line = oneSpaced(text).trim();
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

export function decodedText(piece: string, isBytes = false): string {
  const text = decodePiece(piece, isBytes);
  return tidy(text.includes('&') ? decodeHTML(text) : text);
}

const label = (tags: Tags): string => tags.get('alt') ?? tags.get('aria-label') ?? tags.get('title') ?? '';

/** What the link or heading that starts at `start` says; for any other element, or an empty one, its alt text or label. */
export function elementText(source: string, start: number, isBytes = false): string {
  PLAIN_LINK.lastIndex = start;
  const plain = PLAIN_LINK.exec(source)?.[1];
  if (plain) return plain;
  const html = source.slice(start, start + spanFor(WINDOW, isBytes));
  const tags = new Tags(html);
  tags.isBytes = isBytes;
  if (!tags.next()) return '';
  const { name } = tags;
  let fallback = label(tags);
  if (name !== 'a' && !/^h\d$/.test(name)) return tidy(fallback);
  let text = '';
  for (let from = tags.contentEnd; ; from = tags.contentEnd) {
    const more = tags.next();
    text += html.slice(from, more || tags.start >= from ? tags.start : html.length);
    if (!more || tags.name === name) break;
    if (BREAKS.has(tags.name)) text += ' ';
    else if (!tags.closing) fallback ||= label(tags);
  }
  return decodedText(text, isBytes) || tidy(fallback);
}
