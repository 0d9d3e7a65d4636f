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

/** Formats text for a terminal, after removing control characters and CI commands. */
export interface TerminalFormatter {
  width: number;
  styled: (text: string, style?: Style) => string;
  /** A hyperlink (OSC 8). Without it, a terminal would take a trailing `:line` for a part of the URL. */
  link: (text: string, url: string) => string;
  /** Wraps `text` with a hanging indent. `lead` is written unescaped. */
  paragraph: (lead: string, text: string, style?: Style) => string;
}

export function terminalFormatter(colour = false, width = Infinity): TerminalFormatter {
  const coloured = (text: string, style?: Style): string => (colour && style ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text);
  const paragraph = (lead: string, text: string, style?: Style): string =>
    wrapped(oneLine(text), width - lead.length)
      .map((line, index) => `${coloured((index ? ' '.repeat(lead.length) : lead) + forLog(line), style)}\n`)
      .join('');
  const link = (text: string, url: string): string =>
    colour && /^https?:\/\/[!-~]{1,2000}$/.test(url) ? `\x1b]8;;${url}\x1b\\${forLog(text)}\x1b]8;;\x1b\\` : forLog(text);
  return { width, styled: (text, style) => coloured(forLog(text), style), link, paragraph };
}
