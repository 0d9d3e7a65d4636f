// Pages that answer 200 and stand between a visitor and the page: consent pages, and captchas of no known vendor.
import type { Cause } from '../../model/outcome.ts';
import { serviceOf } from '../../sites/services/index.ts';
import { hostnameOf, pathOf, queryOf } from '../../util/url-parts.ts';
import type { Page } from '../extract/html.ts';

const MOST_LINKS = { captcha: 12, consent: 30 };
const MOST_TEXT = { captcha: 900, consent: 4000, signIn: 600 };
const SIGN_IN_TITLE = /^(?:sign|log)[ -]?in(?:$| to | [-–|·] )/i;
const MOST_CAPTCHA_SOURCE = 512 * 1024;

export const CONSENT: Cause = {
  reason: 'consent-page',
  evidence: 'It asks for consent to cookies first, so the page behind that could not be seen.',
};
const CAPTCHA: Cause = { reason: 'challenge', evidence: 'A captcha answered in place of the page.' };

const CONSENT_HOST = /^(?:consent|guce|myprivacy|cookiewall)\.[^.]+\./;
const CONSENT_PATH = /\/(?:gdpr-?consent|collectConsent|cookie-?wall|cookieAbsent|privacy-?(?:gate|wall))(?:[./]|$)/i;
/** These may be ordinary pages, unless the query says where to return to. */
const MAYBE_CONSENT_PATH = /\/(?:(?:cookies?|privacy)[-_]?)?(?:consent|zustimmung|choice|cookies)(?:[./]|$)/i;
const ABOUT_CONSENT = /cookie|consent|privacy|zustimmung/i;
/** The titles of Google's, Yahoo's and DPG Media's consent pages, as scrapers test for them, and titles that say nothing else. */
export const CONSENT_TITLE =
  /^(?:before you continue to|avant d.accéder à|antes de (?:ir|continuar) a|prima di continuare su) (?:google|youtube)\b|^bevor sie zu .{1,30} weitergehen|yahoo.{1,30}(?:family of brands|markenfamilie)|privacy gate$|(?:^|[-–|:] )(?:before you continue(?: to \S+(?: \S+){0,2})?|cookie ?(?:wall|consent)|we value your privacy|your privacy choices|consent(?: required)?)[.…!]*(?:$| [-–|])/i;
const ACCEPT_BUTTON =
  /<(?:button[^<>]{0,1000}>(?:\s*<[^<>]{1,300}>){0,4}\s*|input[^<>]{1,300}value=["']?)(?:i |alle |tout )?(?:accept|agree|allow|akzeptieren|zustimmen|aceptar|accetta|akkoord)/i;

export const ASKS_IF_HUMAN =
  /\b(?:are you|you(?: a|['’])re|that you are) (?:not )?(?:a )?(?:real )?(?:human|robot|bot|person)\b|\bnot a (?:ro)?bot\b|prove your humanity|robot or human|(?:human|bot) (?:verification|check)|robot check|checking your browser|unusual traffic|kein roboter|pas un robot|no eres un robot|не робот|人机验证/i;
/** Without a captcha on the page, these are ordinary subjects. */
export const ASKS_BESIDE_WIDGET =
  /security check|verification required|verify to continue|(?:complete|solve) the captcha|(?:type|enter) the characters|^(?:re|h)?captcha(?: (?:check|challenge|required|verification))?$/i;
/** No page of content has such a title. */
export const WAITING_TITLE =
  /^(?:just a moment|one moment, please)\W*$|^(?:checking your browser|verifying (?:you are human|your browser))\b/i;
const CAPTCHA_WIDGET = /(?:class|id|src|action|name)=["']?[^"'<>]{0,200}(?:captcha|turnstile|altcha)/i;
/** A contact, sign-up or sign-in form that a captcha protects. A wall has at most a field for the captcha's answer. */
const OTHER_FIELD = /<input[^<>]{0,300}(?:type|name)=["']?(?:e-?mail|password)|<textarea(?![^<>]{0,300}captcha)/i;
const VISIBLE_FIELD = /<input(?![^<>]{0,500}type=["']?(?:hidden|submit|button|image))/gi;

/** Whether a query holds an address or a path to go back to. */
export const hasWayBack = (url: string): boolean => /=(?:https?(?::|%3A)|\/|%2F)/i.test(queryOf(url));

export const isConsentUrl = (url: string): boolean =>
  CONSENT_HOST.test(hostnameOf(url)) ||
  CONSENT_PATH.test(pathOf(url)) ||
  (MAYBE_CONSENT_PATH.test(pathOf(url)) && hasWayBack(url));

/** Whether a link that ends here was sent to give its consent. A page that has moved for good may only be about consent. */
export const leadsToConsent = (url: string, final: string, isTemporary: boolean): boolean =>
  isConsentUrl(final)
    ? !isConsentUrl(url)
    : isTemporary && /[/_-](?:consent|zustimmung)(?:\.\w+|\/)?$/i.test(pathOf(final)) && !ABOUT_CONSENT.test(url);

/** Little more than a password form, or the form before it, which asks only for a name. */
export const isSignInForm = (page: Page): boolean =>
  (page.asksPassword || (SIGN_IN_TITLE.test(page.title ?? '') && page.outline.isForm)) &&
  page.outline.text.length < MOST_TEXT.signIn;

const asksForCaptcha = (words: string): boolean => ASKS_IF_HUMAN.test(words) || ASKS_BESIDE_WIDGET.test(words);

function isCaptcha(page: Page, internal: boolean): boolean {
  const { title = '', source } = page;
  const isTitledSo = ASKS_IF_HUMAN.test(title) || WAITING_TITLE.test(title);
  if (!(isTitledSo || page.hasAtMostLinks(MOST_LINKS.captcha)) || !page.isShorterThan(MOST_CAPTCHA_SOURCE)) return false;
  // Searching every page of the user's own site would slow its crawl.
  if (internal && !isTitledSo && !page.hasAtMostLinks(2) && ![title, ...page.headingTexts].some(asksForCaptcha)) return false;
  const hasWidget = /captcha|turnstile|altcha/i.test(source) && CAPTCHA_WIDGET.test(source);
  if (!hasWidget && !(isTitledSo && page.hasScripts && page.hasAtMostLinks(MOST_LINKS.captcha))) return false;
  if (OTHER_FIELD.test(source) || (source.match(VISIBLE_FIELD)?.length ?? 0) > 1) return false;
  const { text, headings } = page.outline;
  if (!hasWidget) return text.length < MOST_TEXT.captcha / 3;
  return text.length < MOST_TEXT.captcha && (isTitledSo || [title, ...headings, text].some(asksForCaptcha));
}

/** A banner over a page leaves that page's title, so only the title counts. A page that is about consent is no wall. */
const isConsentPage = (url: string, page: Page): boolean =>
  CONSENT_TITLE.test(page.title ?? '') &&
  !ABOUT_CONSENT.test(hostnameOf(url) + pathOf(url)) &&
  page.hasAtMostLinks(MOST_LINKS.consent) &&
  ACCEPT_BUTTON.test(page.source) &&
  page.outline.text.length < MOST_TEXT.consent;

/** Why a page that answers 200 does not show that the link works. */
export function interstitialIn(url: string, page: Page, internal: boolean): Cause | undefined {
  if (isCaptcha(page, internal)) return CAPTCHA;
  return !internal && isConsentPage(url, page) ? CONSENT : serviceOf(url)?.readPage?.(url, page);
}
