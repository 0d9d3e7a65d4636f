// Pages that answer 200 and say "not found".

import type { Cause } from '../../model/outcome.ts';
import { pathOf } from '../../util/url-parts.ts';
import { wordSet } from '../../util/word-set.ts';
import type { Page } from '../extract/html.ts';
import { ADVICE, LANGUAGES, UNSPACED_PHRASES } from './error-phrases.ts';

/** An error page has less text of its own than LITTLE_TEXT, or than LITTLE_ADVICE if it also gives advice. */
const LITTLE_TEXT = 250;
const LITTLE_ADVICE = 800;
const NEARLY_EMPTY = 200;
const MOSTLY = 0.7;

const SUBJECTS = wordSet(LANGUAGES.map(({ subjects }) => subjects).join(' '));
const FILLERS = wordSet(LANGUAGES.map(({ fillers }) => fillers).join(' '));
const SPACED = LANGUAGES.flatMap(({ phrases }) => phrases).sort((a, b) => b.length - a.length);
const PHRASE = new RegExp(`(?<= )(?:${SPACED.join('|')})(?= )|${UNSPACED_PHRASES.join('|')}`, 'g');
/** The same phrases with their spaces optional. It also tells cheaply that a title holds none. */
const RUN_TOGETHER = new RegExp([...SPACED, ...UNSPACED_PHRASES].map((phrase) => phrase.replaceAll(' ', ' ?')).join('|'), 'g');
const WITH_SPACES = new Map(SPACED.map((phrase) => [phrase.replaceAll(' ', ''), phrase]));
/** Where a capital or a number shows that a space is missing. */
const JOINT = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu;
const SEPARATOR = /\s[-–—/~]+\s|[|·•»«›:]|[–—]|(?<=^nothing found) for /i;

const normalized = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/['’‘`´]/g, '')
    .replace(/[\s!-/:-@[-`{-~\xa1-\xbf\u2010-\u2027\u3001\u3002]+/g, ' ')
    .trim()} `;

/** `plain` when it names the page itself ("Page not found"), `bare` when it could be a title ("Not Found", "404"). */
function strengthOf(segment: string): 'plain' | 'bare' | undefined {
  const text = normalized(segment);
  const rest = text.replace(PHRASE, ' ');
  if (rest === text) return undefined;
  const others = rest.split(' ');
  const foreign = others.filter((word) => !SUBJECTS.has(word) && !FILLERS.has(word)).join('').length;
  const all = text.replaceAll(' ', '').length;
  const unspaced = UNSPACED_PHRASES.some((phrase) => text.includes(phrase));
  if (1 - foreign / all < (unspaced ? 0.45 : MOSTLY)) return undefined;
  return unspaced || others.some((word) => SUBJECTS.has(word)) ? 'plain' : 'bare';
}

/** "pagenotfound" as "page not found", if what stands around the phrase is a word of such messages too. */
function withSpaces(word: string): string {
  for (const { 0: found, index } of word.matchAll(RUN_TOGETHER)) {
    const [before, after] = [word.slice(0, index), word.slice(index + found.length)];
    if ([before, after].every((rest) => !rest || SUBJECTS.has(rest) || FILLERS.has(rest)))
      return `${before} ${WITH_SPACES.get(found) ?? found} ${after}`;
  }
  return word;
}

/** The readings of a title whose words run together, such as "PageNotFound" or "Page not foundPear Co". */
function spacedReadings(title: string, url: string): string[] {
  // The name of a class or a constant is the subject of a reference page, whose address usually holds it too.
  const isName =
    /^\S+$/.test(title) && (/[a-z](?:Error|Exception)$/.test(title) || url.toLowerCase().includes(title.toLowerCase()));
  if (isName) return [];
  const spaced = (text: string): string => normalized(text.replace(JOINT, ' ')).replace(/\S+/g, withSpaces);
  const phrases = title.split(JOINT).filter((part) => part.trim().includes(' ') && strengthOf(part) === 'plain');
  return [...[title, ...title.split(SEPARATOR)].map(spaced), ...phrases];
}

/** The error phrase that fills most of one of these titles, the site's name aside. `url` is the page's. */
export function errorPhraseIn(titles: readonly string[], url = ''): { title: string; plain: boolean } | undefined {
  let found: { title: string; plain: boolean } | undefined;
  for (const title of titles) {
    if (title.endsWith('?') || normalized(title).search(RUN_TOGETHER) < 0) continue;
    const strengths = [title, ...title.split(SEPARATOR), ...spacedReadings(title, url)].map(strengthOf);
    if (strengths.includes('plain')) return { title, plain: true };
    if (strengths.includes('bare')) found ??= { title, plain: false };
  }
  return found;
}

export interface Suspicion extends Cause {
  /** The title or heading that says "not found", if the suspicion rests on one. */
  phrase?: string;
  /** When it is not, a made-up URL that gives the same page has to confirm it. */
  sure: boolean;
  /** Whether a made-up URL that answers a true 404 with the same page confirms it too. */
  anyStatus: boolean;
}

/** A page whose address says that it is about the error, such as /status/404. */
export const isAboutErrors = (url: string): boolean =>
  /(?:^|\D)4(?:04|10)(?:\.\w+|\/)?$|not[-_]?found/i.test(pathOf(url)) ||
  /=(?:4(?:04|10)|[^&]{0,20}not[-_]?found)(?:&|$)/i.test(url);

/** `linked` is the URL as it was linked. `whole` says that all of the page was read. */
export function suspectSoft404(linked: string, page: Page, noindex: boolean, whole: boolean): Suspicion | undefined {
  const title = page.title ?? '';
  const untitled = !title && page.isShorterThan(2000);
  const titles = [title, ...page.headingTexts];
  if (untitled || errorPhraseIn(titles, linked)) {
    const { text, headings, subheading = '', hasPlayer, isForm } = page.outline;
    const main = errorPhraseIn([title, ...headings, ...(headings.length ? [] : [text.slice(0, 200)])], linked);
    const phrase = main ?? errorPhraseIn([subheading], linked);
    if (phrase) {
      // Without a word for the page itself, it may be a film's name, or a remark on a part of the page.
      const speaksOfPage = phrase.plain || (main !== undefined && !hasPlayer && !isForm);
      const aboutErrors = isAboutErrors(linked);
      const little = text.length < LITTLE_TEXT || (phrase.plain && text.length < LITTLE_ADVICE && ADVICE.test(text));
      const evidence = `The server answered 200, but the page says “${phrase.title}”.`;
      return {
        reason: 'soft-404',
        evidence,
        phrase: phrase.title,
        sure: whole && little && speaksOfPage && !aboutErrors,
        anyStatus: !aboutErrors,
      };
    }
  }
  if (!noindex || !whole || pathOf(linked) === '/') return undefined;
  const { text, isForm, isShell } = page.outline;
  if (text.length >= NEARLY_EMPTY || isForm || isShell) return undefined;
  const evidence = 'The page is nearly empty, says noindex, and is the same as that of a made-up address.';
  return { reason: 'soft-404', evidence, sure: false, anyStatus: false };
}

/** What is compared of two pages: their words, less any that only echo the address. */
export function comparedWordsOf(page: Page, url: string): Set<string> {
  const urlWords = wordSet(normalized(url));
  const own = normalized(`${page.title ?? ''} ${page.outline.text.slice(0, 5000)}`).split(' ');
  return new Set(own.filter((word) => !urlWords.has(word) && !/\d{4}|\d\D+\d/.test(word)));
}

export function isSamePage(page: Page, url: string, otherWords: ReadonlySet<string>): boolean {
  const own = comparedWordsOf(page, url);
  const urlWords = wordSet(normalized(url));
  const theirs = [...otherWords].filter((word) => !urlWords.has(word));
  const shared = theirs.filter((word) => own.has(word)).length;
  return shared >= 0.85 * Math.max(own.size, theirs.length);
}
