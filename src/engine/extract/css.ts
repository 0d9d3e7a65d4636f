import { type CSSToken, TokenType, tokenizer } from '@csstools/css-tokenizer';
import type { Kind } from '../../model/vocabulary.ts';
import type { Decoded } from './decode.ts';
import type { Document, Reference } from './document.ts';

const MAY_REFER = /url\(|@import|image-set\(/i;
/** The URLs in these rules are names and conditions, and are never loaded. */
const NAMING_RULES = new Set(['namespace', 'supports', 'document', '-moz-document']);
/** Only Internet Explorer ever loaded these. */
const RETIRED_PROPERTIES = new Set(['behavior', '-ms-behavior', '-moz-binding']);
const RETIRED_FONT = /\.eot(?:[?#]|$)/i;

const PLAIN = String.raw`[^"'/\\(@}]*`;
const HARMLESS = [
  String.raw`"[^"\\\n\r\f]*(?:\\\w[^"\\\n\r\f]*){0,9}"|'[^'\\\n\r\f]*(?:\\\w[^'\\\n\r\f]*){0,9}'`,
  String.raw`/\*[^*]*\*+(?:[^*/][^*]*\*+){0,99}/|/(?!\*)`,
  String.raw`\\[!-/:-@[-^{-~]|\((?<!(?:url|image-set)\()|@(?!import)`,
].join('|');
/** Rules that plainly load nothing, each up to its `}`. A page builder's styles hold thousands, and tokenising is slow. */
const RULES_WITHOUT_URLS = new RegExp(`(?:${PLAIN}(?:(?:${HARMLESS})${PLAIN}){0,200}\\}){0,200}`, 'iy');

const tokenValue = (token: CSSToken): string => (token[4] as { value: string }).value;

/** Reads up to the first `}`, and returns how far that is. */
function readRule(css: string, offset: number, into: Reference[]): number {
  const tokens = tokenizer({ css });
  const functions: string[] = [];
  let rule = '';
  let word = '';
  let property = '';
  let inFontFace = false;

  const add = (token: CSSToken, start: number): void => {
    const url = tokenValue(token);
    const kind: Kind = rule === 'import' ? 'style' : inFontFace ? 'font' : 'image';
    if (NAMING_RULES.has(rule) || RETIRED_PROPERTIES.has(property) || (inFontFace && RETIRED_FONT.test(url))) return;
    into.push({ url, kind, offset: offset + token[2] + start, element: -1 });
  };

  while (!tokens.endOfFile()) {
    const token = tokens.nextToken();
    switch (token[0]) {
      case TokenType.AtKeyword:
        rule = tokenValue(token).toLowerCase();
        break;
      case TokenType.Ident:
        word = tokenValue(token);
        break;
      case TokenType.Colon:
        property ||= word.toLowerCase();
        break;
      case TokenType.Function:
        functions.push(tokenValue(token).toLowerCase());
        break;
      case TokenType.OpenParen:
        functions.push('');
        break;
      case TokenType.CloseParen:
        functions.pop();
        break;
      case TokenType.URL:
        add(token, /^[^(]*\(\s*/.exec(token[1])?.[0].length ?? 0);
        break;
      case TokenType.String:
        if (functions.length ? /^url$|image-set$/.test(functions.at(-1) as string) : rule === 'import') add(token, 1);
        break;
      case TokenType.CloseCurly:
        return token[3] + 1;
      case TokenType.OpenCurly:
      case TokenType.Semicolon:
        if (token[0] === TokenType.OpenCurly) inFontFace = rule === 'font-face';
        rule = property = '';
        functions.length = 0;
        break;
    }
  }
  return css.length;
}

/** The `url()`, `image-set()` and `@import` references of CSS that starts at `offset` in its document. */
export function cssReferences(css: string, offset: number, into: Reference[]): void {
  if (!MAY_REFER.test(css)) return;
  for (let at = 0; at < css.length; at += readRule(css.slice(at), offset + at, into)) {
    RULES_WITHOUT_URLS.lastIndex = at;
    RULES_WITHOUT_URLS.test(css);
    at = RULES_WITHOUT_URLS.lastIndex;
  }
}

export function readStylesheet({ source, encoding }: Decoded): Document {
  const references: Reference[] = [];
  cssReferences(source, 0, references);
  return { type: 'stylesheet', source, encoding, references, textOf: () => '' };
}
