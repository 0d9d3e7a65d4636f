// The reasons that come from a link's redirects: moved, parked, or sent to a sign-in page.
import type { Cause, Outcome } from '../../model/outcome.ts';
import { hasTrait } from '../../model/reasons.ts';
import { hostnameOf, pathOf, queryOf, withoutWww } from '../../util/url-parts.ts';
import { parkingHop, sellerHop } from './parked.ts';

const SIGN_IN_PATH =
  /\/(?:log[-_]?[io]n|sign[-_]?in|wp-login|sso|saml2?|authorize|authenticate|anmelden|connexion|logg-?inn|sessions?\/new|servicelogin)(?:\.\w+)?(?:\/|$)/i;
const SIGN_IN_HOST = /^(?:login|signin|sso|auth|accounts)\.[^.]+\.|\.(?:okta|auth0|cloudflareaccess|onelogin)\.com$/;
const HOME_PATH = /^\/(?:[a-z]{2}(?:[-_][a-z]{2})?\/?)?(?:(?:index|default|home)(?:\.\w+)?\/?)?$/i;

export const isSignInUrl = (url: string): boolean =>
  SIGN_IN_HOST.test(hostnameOf(url)) ||
  (SIGN_IN_PATH.test(pathOf(url)) && !/\/(?:docs?|reference|blog|help|guides?)\//i.test(pathOf(url)));

const pathStem = (url: string): string =>
  pathOf(url)
    .toLowerCase()
    .replace(/(?:\/index)?(?:\.\w+|\/)?$/, '');
const siteOf = (url: string): string => withoutWww(hostnameOf(url));

function endsAtSignIn(url: string, final: string, { reason, asksPassword }: Outcome): boolean {
  if (isSignInUrl(url) || (pathStem(url) === pathStem(final) && siteOf(url) === siteOf(final))) return false;
  return hasTrait(reason, 'may-be-sign-in') && (asksPassword === true || isSignInUrl(final));
}

export function landsOnHome(url: string, final: string): boolean {
  return !HOME_PATH.test(pathOf(url)) && HOME_PATH.test(pathOf(final)) && !/(?:^|&)(?:p|page_id|id|page)=/.test(queryOf(final));
}

/** The reason of a link that was redirected, where that is not simply the reason of its end. */
export function chainCause(url: string, outcome: Outcome, internal: boolean): Cause | undefined {
  const { redirects, reason } = outcome;
  const last = redirects.at(-1);
  if (!last) return undefined;
  // A few real sites serve their downloads from ww1.
  if (reason !== 'ok' || outcome.isPage) {
    for (const hop of redirects) {
      const parked = parkingHop(hop.url, hop.to) ?? sellerHop(hop.url, hop.to);
      if (parked) return parked;
    }
  }
  if (internal && endsAtSignIn(url, last.to, outcome)) {
    return { reason: 'sign-in-page', evidence: 'It leads to a sign-in page, so what is behind that could not be seen.' };
  }
  if (hasTrait(reason, 'no-response') && siteOf(url) !== siteOf(last.to)) {
    return { reason: 'redirect-unanswered', evidence: `It redirects to ${hostnameOf(last.to)}, which then gave no answer.` };
  }
  if (reason !== 'ok' || last.to === url) return undefined;
  return redirects.every(({ status }) => status === 301 || status === 308)
    ? { reason: 'moved', evidence: 'It works, but has moved for good.' }
    : { reason: 'redirected', evidence: 'It works, by way of a temporary redirect.' };
}
