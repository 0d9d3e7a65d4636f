// Pages that answer 200 and stand in front of a page, or in its place for a while. They say nothing of what that page is.
// `interstitialIn` gives a verdict, and needs firm evidence. A page that is suspected here only goes without a fingerprint.
import { hostnameOf, pathOf } from '../../util/url-parts.ts';
import type { Page } from '../extract/html.ts';
import { isNotice, SHORT_TEXT } from '../extract/placeholder.ts';
import { isSignInUrl } from './chain.ts';
import { ASKS_BESIDE_WIDGET, ASKS_IF_HUMAN, CONSENT_TITLE, isConsentUrl, WAITING_TITLE } from './interstitials.ts';
import { mayBeMaintenanceUrl } from './maintenance.ts';

/** A page with more prose than this is an interstitial only if its title or heading says so. */
const MOST_TEXT = 2500;
/** Many ordinary pages have a sign-in form beside their menus. */
const MOST_SIGN_IN_LINKS = 30;
const SIGN_IN_TITLE = /\b(?:sign|log)[ -]?[io]n\b|anmeld|connexion/i;
const CONSENT_WORD = /cookie|consent|einwillig|zustimm|toestemming|tracking|personal data|personenbezogen/gi;
const TEXT_PER_CONSENT_WORD = 400;

const GATE_HOST = /^(?:captcha|queue|waitingroom)\.|\.queue-it\.net$/;
const GATE_PATH = /consent|captcha|authwall|age-?(?:gate|check|verif)|\/sorry\/|suspendedpage/i;

const PHRASES = [
  // Consent and age
  CONSENT_TITLE,
  /\b(?:verify|confirm) your age|age verification|are you (?:over |at least )?(?:18|21)\b|legal drinking age/,
  // Bots
  ASKS_BESIDE_WIDGET,
  ASKS_IF_HUMAN,
  WAITING_TITLE,
  /pardon our interruption|unusual activity|access (?:to this page has been |is )?(?:denied|restricted)|request (?:was |has been )?(?:blocked|rejected)|too many requests/,
  /(?:enable|turn on) javascript (?:and cookies )?to continue|(?:unsupported|update your) browser|browser is (?:not|no longer) supported/,
  // Countries
  /(?:un|not )available (?:in|from) (?:your|most european|this) (?:countr|region|location|area)|unavailable for legal reasons|european economic area/,
  // Outages
  /service unavailable|bad gateway|gateway time-?out|(?:internal server|database|application|fatal) error|something went wrong/,
  /technical (?:difficulties|problems|issues)|(?:experiencing|having) (?:\w+ ){0,2}(?:outage|issues|problems|traffic)|waiting room|bandwidth limit/,
  /\b(?:default|test|placeholder) page\b|\bweb server is (?:running|working)|^apache tomcat|^caddy works/,
];

function saysSo(text: string): boolean {
  const lowerCase = text.toLowerCase();
  return isNotice(lowerCase) || PHRASES.some((phrase) => phrase.test(lowerCase));
}

/** Consent forms list their purposes at length. An ordinary page's banner is a small part of it, and often comes last. */
function asksConsent(text: string): boolean {
  const countIn = (length: number): number => text.slice(0, length).match(CONSENT_WORD)?.length ?? 0;
  const length = Math.min(text.length, 2 * MOST_TEXT);
  return countIn(SHORT_TEXT / 2) > 0 && countIn(length) >= Math.max(2, length / TEXT_PER_CONSENT_WORD);
}

function asksSignIn(page: Page): boolean {
  if (!page.asksPassword) return false;
  const { length } = page.outline.text;
  return SIGN_IN_TITLE.test(page.title ?? '')
    ? length < MOST_TEXT
    : length < SHORT_TEXT && page.hasAtMostLinks(MOST_SIGN_IN_LINKS);
}

const isGateUrl = (url: string): boolean =>
  isConsentUrl(url) ||
  GATE_HOST.test(hostnameOf(url)) ||
  GATE_PATH.test(pathOf(url)) ||
  isSignInUrl(url) ||
  mayBeMaintenanceUrl(url);

/** A consent form, a sign-in form, a bot check, a block by country, an outage notice or a web server's default page. */
export function mayBeInterstitial(page: Page, url: string): boolean {
  if (isGateUrl(url)) return true;
  const { text, headings } = page.outline;
  if ([page.title ?? '', ...headings, ...page.headingTexts.slice(0, 1)].some(saysSo)) return true;
  if (asksSignIn(page)) return true;
  return (text.length < MOST_TEXT && saysSo(text.slice(0, SHORT_TEXT))) || asksConsent(text);
}
