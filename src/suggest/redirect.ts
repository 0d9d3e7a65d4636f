// Where a link that has moved for good should lead.
import type { Outcome } from '../observation.ts';
import type { ReportLink, Suggestion } from '../report/types.ts';
import { hostOf, pathOf, queryOf, withoutWww } from '../url-parts.ts';
import { isSignInUrl } from '../verdict/chain.ts';

/** Steps of a path that are meant to lead somewhere else over time, or to count the click. */
const POINTER =
  /^(?:latest|stable|current|newest|nightly|lts|head|go|goto|out|r|s|l|ref|refer|recommends|aff|affiliate|link|redirect|download)$/i;
const VERSION = /\d+\.\d+/;

const siteOf = (url: string): string => withoutWww(hostOf(url));

function isSure({ url, finalUrl, redirects }: ReportLink, outcome: Outcome | undefined): boolean {
  const [from, to] = [pathOf(url), pathOf(finalUrl)];
  return (
    redirects.every((hop) => siteOf(hop.to) === siteOf(url)) &&
    queryOf(url) === queryOf(finalUrl) &&
    !(url.startsWith('https:') && finalUrl.startsWith('http:')) &&
    !from.split('/').some((step) => POINTER.test(step) && !to.split('/').includes(step)) &&
    !(VERSION.test(to) && !VERSION.test(from)) &&
    // The redirect leads to a fragment of its own, which the final URL alone would lose.
    outcome?.dropsFragment !== true
  );
}

export function redirectSuggestion(link: ReportLink, outcome: Outcome | undefined): Suggestion | undefined {
  const { reason, notes, url, finalUrl } = link;
  if (reason !== 'moved' || notes.includes('redirected-to-home') || finalUrl.includes('***')) return undefined;
  if (!isSignInUrl(url) && (isSignInUrl(finalUrl) || outcome?.asksPassword)) return undefined;
  return { kind: 'redirect', url: finalUrl, sure: isSure(link, outcome) };
}
