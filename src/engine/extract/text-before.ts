// The words that stand before a link. They tell it from others with the same text, and show where an image is.
import { decodeHTML } from 'entities/decode';
import { oneSpaced } from './element-text.ts';
import { decodePiece, spanFor } from './markup.ts';

/** How far back the markup is read. */
const LOOK_BACK = 3000;
const LONGEST = 32;
const INLINE = /<\/?(?:a|b|i|em|strong|span|code|small|cite|abbr|time|bdi|sup|sub|tt|u)[\s>]/iy;
/** Their content is not shown, or not searched. */
const UNSEARCHED = /<\/(?:script|style|title|head|noscript|template|select|textarea|iframe)[\s>]/iy;
const WORD = /[\p{L}\p{N}]/u;

/** It starts with `…` where it may start inside a word, as in Chinese. A token is never cut, so that it can still be masked. */
function lastWords(text: string): string {
  if (text.length <= LONGEST) return text;
  const space = text.indexOf(' ', text.length - LONGEST - 1);
  if (space >= 0) return text.slice(space + 1);
  const end = text.slice(-LONGEST).replace(/^[\udc00-\udfff]/, '');
  return /^\P{ASCII}/u.test(end) ? `…${end}` : '';
}

/** V8 makes a call into C++ for `lastIndexOf`, which costs more than walking a tag's length. */
function lastIndexIn(source: string, code: number, first: number, last: number): number {
  let at = last;
  while (at >= first && source.charCodeAt(at) !== code) at--;
  return at;
}

function matchesAt(pattern: RegExp, source: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(source);
}

/** The end of the nearest text before the tag at `start`, or ''. */
export function textBefore(source: string, start: number, isBytes = false): string {
  const first = Math.max(0, start - spanFor(LOOK_BACK, isBytes));
  let text = '';
  for (let end = start; end > first; ) {
    const from = lastIndexIn(source, 62, first, end - 1) + 1;
    // Text that reaches back this far may begin inside a tag, but is then longer than what is kept.
    if (first && from === first && end - first < spanFor(LONGEST * 4, isBytes)) break;
    if (from < end) {
      const run = decodePiece(source.slice(from, end), isBytes);
      const decoded = run.includes('&') ? decodeHTML(run) : run;
      text = decoded + text;
      if (WORD.test(decoded)) return lastWords(oneSpaced(text.slice(-LONGEST * 4)).trim());
    }
    end = lastIndexIn(source, 60, first, from - 1);
    if (end < first) break;
    if (matchesAt(INLINE, source, end)) continue;
    // A browser matches these words only inside one block.
    if (matchesAt(UNSEARCHED, source, end) || text.trim()) break;
    text = '';
  }
  return '';
}
