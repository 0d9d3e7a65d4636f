// Lines for a terminal or a CI log.
import { oneLine } from '../util/plain-text.ts';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
export type Style = keyof typeof CODES;

/** CI runners obey `##[…]` and `##vso[…]` anywhere in a log, and `::` at the start of a line. */
export const forLog = (text: string): string =>
  oneLine(text)
    .replace(/##(?=(?:vso)?\[)/gi, '## ')
    .replace(/^(\s*:)(?=:)/, '$1 ');

/** Breaks at spaces only, so that a URL stays whole and can be clicked. */
export function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** Everything that a pen writes is made harmless first. */
export interface Pen {
  width: number;
  paint: (text: string, style?: Style) => string;
  /** `text`, which a click follows to `url` in terminals that can. Others would take a `:line` for a part of the URL. */
  link: (text: string, url: string) => string;
  /** A sentence, wrapped to hang under `lead`, which is written as it is. */
  prose: (lead: string, text: string, style?: Style) => string;
}

export function newPen(colour = false, width = Infinity): Pen {
  const styled = (text: string, style?: Style): string => (colour && style ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text);
  const prose = (lead: string, text: string, style?: Style): string =>
    wrapped(oneLine(text), width - lead.length)
      .map((line, index) => `${styled((index ? ' '.repeat(lead.length) : lead) + forLog(line), style)}\n`)
      .join('');
  const link = (text: string, url: string): string =>
    colour && /^https?:\/\/[!-~]{1,2000}$/.test(url) ? `\x1b]8;;${url}\x1b\\${forLog(text)}\x1b]8;;\x1b\\` : forLog(text);
  return { width, paint: (text, style) => styled(forLog(text), style), link, prose };
}
