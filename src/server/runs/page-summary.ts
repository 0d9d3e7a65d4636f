// What tells a page from a placeholder that is served in its stead. Pure.
import { type Document, detached } from '../../engine/extract/document.ts';
import { Page } from '../../engine/extract/html.ts';
import { idOf } from '../ids.ts';

/** A maintenance notice or a web server's default page, a sign-in form, or an empty page that a script fills. */
export type Placeholder = 'notice' | 'sign-in' | 'script';

export interface PageSummary {
  title: string;
  /** A hash of the title and the top headings. */
  signature: string;
  links: number;
  /** The length of its own text, without menus and footers. */
  text: number;
  placeholder?: Placeholder;
}

/** Placeholders have less text than this. */
export const SHORT_TEXT = 1000;
const SMALL_SOURCE = 3000;

// "Maintenance" alone is an ordinary subject for a page, so each phrase says more.
const NOTICES = [
  /\b(?:under(?:going)?|down for|closed for|offline for|unavailable for) (?:\w+ ){0,2}maintenance\b/,
  /\b(?:scheduled|planned) (?:maintenance|downtime)\b|\bmaintenance (?:mode|in progress)\b/,
  /\b(?:back (?:soon|shortly)|be right back|(?:temporarily|briefly) (?:unavailable|offline|down)|under construction)\b/,
  /\b(?:site|website|account) (?:is |has been )?(?:currently )?(?:offline|suspended|unavailable)\b/,
  /\berror establishing a database connection\b/,
  /\b(?:welcome to nginx|apache2 \w+ default page|iis windows server|default web ?site page)\b|^it works!$/,
  /wartungsarbeiten|wartungsmodus|bald wieder da|vorübergehend nicht (?:verfügbar|erreichbar)/,
  /\ben (?:cours de )?maintenance\b|maintenance en cours|temporairement indisponible|bientôt de retour/,
  /\ben mantenimiento\b|volvemos pronto|\bin manutenzione\b|\bem manutenção|\bin onderhoud\b|nede for vedlikehold/,
  /технические работы|メンテナンス中|维护中|維護中|점검 중/,
];

const isNotice = (text: string): boolean => {
  const lowerCase = text.trim().toLowerCase();
  return NOTICES.some((phrase) => phrase.test(lowerCase));
};

export const pageOf = (document: Document): Page => (document instanceof Page ? document : new Page(document));

export const signatureOf = ({ title = '', headings }: Page): string => idOf(title, ...headings);

/** The slow pass for the outline is made only for the few pages that may be placeholders. */
export function placeholderOf(page: Page): Placeholder | undefined {
  const named = [page.title ?? '', ...page.headings.slice(0, 2)].some(isNotice);
  if (!named && !page.asksPassword && page.source.length > SMALL_SOURCE) return undefined;
  const { text } = page.outline;
  if (text.length >= SHORT_TEXT) return undefined;
  if (named || (page.hasAtMostLinks(2) && isNotice(text.slice(0, 200)))) return 'notice';
  return page.asksPassword ? 'sign-in' : undefined;
}

export const summaryOf = (page: Page): PageSummary => ({
  title: detached((page.title ?? '').slice(0, 100)),
  signature: signatureOf(page),
  links: page.references.filter(({ kind }) => kind === 'link').length,
  text: page.outline.text.length,
  placeholder: placeholderOf(page),
});
