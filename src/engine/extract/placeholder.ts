// Pages that a site serves in place of its content.
import type { Page } from './html.ts';
import { stockPageOf } from './stock-page.ts';

/** A maintenance notice or a web server's default page, a sign-in form, or an empty page that a script fills. */
export type Placeholder = 'notice' | 'sign-in' | 'script';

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
  /wartungsarbeiten|wartungsmodus|bald wieder da|vorübergehend nicht (?:verfügbar|erreichbar)/,
  /\ben (?:cours de )?maintenance\b|maintenance en cours|temporairement indisponible|bientôt de retour/,
  /\ben mantenimiento\b|volvemos pronto|\bin manutenzione\b|\bem manutenção|\bin onderhoud\b|nede for vedlikehold/,
  /технические работы|メンテナンス中|维护中|維護中|점검 중/,
];

export const isNotice = (text: string): boolean => {
  const lowerCase = text.trim().toLowerCase();
  return NOTICES.some((phrase) => phrase.test(lowerCase));
};

/** The slow pass for the outline is made only for the few pages that may be placeholders. */
export function placeholderOf(page: Page): Placeholder | undefined {
  const isNamed = [page.title ?? '', ...page.headingTexts.slice(0, 2)].some(isNotice);
  const isBare = page.hasAtMostLinks(2) && page.isShorterThan(SMALL_SOURCE);
  if (stockPageOf(page, isBare)) return 'notice';
  if (!isNamed && !isBare && !page.asksPassword) return undefined;
  const { text } = page.outline;
  if (text.length >= SHORT_TEXT) return undefined;
  if (isNamed || (page.hasAtMostLinks(2) && isNotice(text.slice(0, 200)))) return 'notice';
  return page.asksPassword ? 'sign-in' : undefined;
}
