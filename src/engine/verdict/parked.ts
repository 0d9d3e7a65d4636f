// Domains that have lapsed and now show a seller's page.

import type { Cause } from '../../model/outcome.ts';
import { hostnameOf, isUnder, withoutWww } from '../../util/url-parts.ts';
import type { Page } from '../extract/html.ts';

/** In the scripts of a page that has little else. */
export const PARKING_MARKERS: readonly string[] = [
  'LANDER_SYSTEM',
  'sedoParkingUrl',
  'sedoparking.com/',
  'parkingcrew.net/',
  'window.park =',
];

/** In a title or heading, where @ is the site's own name or "this domain". */
export const PARKING_TITLES: readonly RegExp[] = [
  /@ (?:is |may be |might be )?(?:now )?(?:available )?for (?:sale|purchase)/,
  /@ (?:is |has been )?(?:currently )?parked/,
  /@ (?:registration )?has expired/,
  /(?:buy|purchase) (?:the domain )?@(?:$| [-|–:]| now| today)/,
  /^(?:parked domain|domain parked|domain (?:name )?for sale)(?:\W+@|\W*$)/,
  /@\W+(?:parked(?: domain)?|domain (?:is )?parked|(?:domain |this website is )?for sale)\W*(?:$|[-|–])/,
  /@ (?:steht zum verkauf|kann gekauft werden|est à vendre|está en venta|está à venda|is te koop|è in vendita|(?:är|er) til+ sal[ug]s?|on myynnissä)/,
];

const THIS_DOMAIN = /this (?:domain(?: name)?|web ?page)|the domain name|diese domain|ce (?:nom de )?domaine|este dominio/g;
const MAY_OFFER = /sale|buy|purchase|park|expired|kauf|vend|venta|koop| sal[ug]|myynn/i;
const PARKED: Cause = { reason: 'parked', evidence: 'The domain is parked or for sale: the site that was here is gone.' };

export function parkedIn(url: string, page: Page, internal: boolean): Cause | undefined {
  // Searching every page of the user's own site would slow its crawl.
  const small = page.hasScripts && page.source.length < 100_000 && (!internal || page.hasAtMostLinks(5));
  if (small && PARKING_MARKERS.some((marker) => page.source.includes(marker)) && page.outline.text.length < 600) {
    if (!PARKING_MARKERS.some((marker) => page.outline.text.includes(marker))) return PARKED;
  }
  const titles = [page.title ?? '', ...page.headings.slice(0, 1)].filter((title) => MAY_OFFER.test(title));
  if (!titles.length) return undefined;
  const labels = hostnameOf(url).split('.');
  const names = labels.slice(0, -1).map((_, index) => labels.slice(index).join('\\.').replace(/[[\]]/g, ''));
  const ownName = new RegExp(`(?<![\\w.-])(?:www\\.)?(?:${names.join('|') || '@'})(?![\\w-])`, 'g');
  const offers = (title: string): boolean => PARKING_TITLES.some((pattern) => pattern.test(title));
  return titles.some((title) => {
    const lower = title.toLowerCase().replaceAll('@', ' ');
    const named = lower.replace(ownName, '@');
    if (named !== lower && offers(named.replace(THIS_DOMAIN, '@'))) return true;
    // An article may be titled "This domain is for sale" too.
    return offers(lower.replace(THIS_DOMAIN, '@')) && page.outline.text.length < 600;
  })
    ? PARKED
    : undefined;
}

/** A page with nothing but a script that goes to /lander, as GoDaddy's parking has. That is followed as a hop. */
export function landerOf(page: Page): string | undefined {
  if (page.title || page.source.length > 2000) return undefined;
  const path = /location(?:\.href\s*=|\s*=|\.replace\()\s*["'](\/lander[^"']*)["']/.exec(page.source)?.[1];
  return path && !page.outline.text ? path : undefined;
}

/** Parking services send visitors on to ww1. of the same domain. */
export function parkingHop(from: string, to: string): Cause | undefined {
  const target = hostnameOf(to);
  return target.startsWith('ww1.') && !from.includes('//ww1.') && isUnder(withoutWww(hostnameOf(from)), target.slice(4))
    ? PARKED
    : undefined;
}

const SELLERS = /^(?:sedo|dan|afternic|hugedomains|atom|buydomains|forsale\.godaddy)\.com$/;

/** A redirect to a marketplace's page about this domain. */
export function sellerHop(from: string, to: string): Cause | undefined {
  const [origin, seller] = [from, to].map((url) => withoutWww(hostnameOf(url))) as [string, string];
  return SELLERS.test(seller) && !isUnder(origin, seller) && to.toLowerCase().includes(origin) ? PARKED : undefined;
}
