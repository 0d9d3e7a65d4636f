// Domains that have lapsed and now show a seller's page.

import type { Cause } from '../../model/outcome.ts';
import { hostnameOf, isUnder, pathOf, targetOf, withoutWww } from '../../util/url-parts.ts';
import type { Page } from '../extract/html.ts';
import { looksLikeFile } from './kinds.ts';

/** In the scripts of a page that has little else. */
export const PARKING_MARKERS: readonly string[] = [
  'LANDER_SYSTEM',
  'sedoParkingUrl',
  'sedoparking.com/',
  'parkingcrew.net/',
  'window.park =',
  '/adsense/domains/caf.js',
  'data-adblockkey=',
  '/parking-lander/',
  'parklogic.com/',
];

/** In a title, a heading or a short page's text, where @ is the site's own name or "this domain". */
export const PARKING_TITLES: readonly RegExp[] = [
  /@ (?:is |may be |might be )?(?:now |currently )?(?:available |listed )?(?:for (?:sale|purchase)|to (?:buy|purchase)|at auction)/,
  /@ (?:is |has been )?(?:currently |temporarily |registered and )?parked/,
  /@ (?:registration )?(?:has |is )?expired/,
  /@ (?:was|has(?: been)?) (?:just|recently) (?:been )?registered|@ is registered, but may still be available/,
  /owner of @ is offering it for sale|interested in @\?.{0,80}(?:offer|buy|purchase|price)|^parked domain name on /,
  /(?:buy|purchase|(?:inquire|enquire) about|make an offer (?:on|for)) (?:the domain )?@(?:$|[.!?]| [-|–:]| now| today)/,
  /^(?:parked domain|domain parked|domain (?:name )?for sale)(?:\W+@|\W*$)/,
  /@\W+(?:parked(?: domain)?|domain (?:is )?parked|(?:domain |this website is )?for sale)\W*(?:$|[-|–])/,
  /@ (?:steht zum verkauf|ist zu verkaufen|kann gekauft werden|(?:ist|wurde) geparkt|kaufen|est (?:à vendre|en vente)|está (?:en|a la) venta|está à venda|is te koop|è in vendita)/,
  /@ (?:(?:är|er) til+ sal[ug]s?|on myynnissä|jest na sprzedaż|прода[её]тся|припаркован|выставлен на продажу)/,
];

const THIS_DOMAIN =
  /this (?:(?:premium )?domain(?: name)?|web ?page)|the domain name|diese domain|ce (?:nom de )?domaine(?!.{0,100}(?:hectare|vigne|château))|este dom[ií]nio|questo dominio|(?:dit|deze) domein(?:naam)?|dette domenet?|den här domänen|ta domena|этот домен/g;
const MAY_OFFER =
  /sale|buy|purchase|park|expired|auction|registered|offer|quire|kauf|vend|vent[ae]|koop| sal[ug]|myynn|sprzeda|прода|парк/i;
/** A parking page is smaller than `source`, and has less text of its own than `text`, or `namedText` if its title is only its name. */
const MOST = { source: 100_000, text: 600, namedText: 2500, opening: 300, links: 60 };
const PARKED: Cause = { reason: 'parked', evidence: 'The domain is parked or for sale: the site that was here is gone.' };

function hasParkingScript(page: Page): boolean {
  if (!page.hasScripts && !page.references.some(({ kind }) => kind === 'frame')) return false;
  const markedIn = (text: string): boolean => PARKING_MARKERS.some((marker) => text.includes(marker));
  return markedIn(page.source) && page.outline.text.length < MOST.text && !markedIn(page.outline.text);
}

/** Returns a function that puts a text in lower case, with @ for the name of the URL's host or of a domain above it. */
function nameMarker(url: string): (text: string) => string {
  const labels = hostnameOf(url).split('.');
  const names = labels.slice(0, -1).map((_, index) =>
    labels
      .slice(index)
      .join('\\.')
      .replace(/[^\w\\.-]/g, ''),
  );
  const ownName = new RegExp(`(?<![\\w.-])(?:www\\.)?(?:${names.join('|') || '@'})(?![\\w-])`, 'g');
  return (text) => text.toLowerCase().replaceAll('@', ' ').replace(ownName, '@');
}

/** "If this domain has expired" and a quotation offer nothing. */
const offers = (marked: string): boolean => {
  const stated = marked.replace(THIS_DOMAIN, '@').replace(/(?:\b(?:if|whether|when) |["“‘„«] ?)(?:buy )?@(?= |["”])/g, ' ');
  return PARKING_TITLES.some((pattern) => pattern.test(stated));
};

function offersInTitle(url: string, page: Page): boolean {
  const titles = [page.title ?? '', ...page.headingTexts.slice(0, 1)].filter((title) => MAY_OFFER.test(title));
  if (!titles.length) return false;
  // An article may be titled "This domain is for sale" too.
  return titles
    .map(nameMarker(url))
    .some((title) => offers(title) && (title.includes('@') || page.outline.text.length < MOST.text));
}

function offersInText(url: string, page: Page): boolean {
  // A page whose address names another domain, as a marketplace's does, is about that one.
  if (
    !/domain|dom[ií]ni|dom[eä]i?n|домен|for sale/i.test(page.decodedSource) ||
    /[/=][\w-]+\.(?!html?|php|aspx?)[a-z]{2,}(?:$|[/&])/i.test(targetOf(url))
  )
    return false;
  const { text } = page.outline;
  if (text.length >= MOST.namedText) return false;
  const mark = nameMarker(url);
  if (text.length >= MOST.text) return mark(page.title ?? '') === '@' && offers(mark(text.slice(0, MOST.opening)));
  const links = page.references.filter(({ kind }) => kind === 'link');
  // The space keeps a link or a lower heading that only says "Domain for sale" from counting as a title does.
  return [text, ...page.headingTexts, ...links.map((link) => page.textOf(link))].some((part) => offers(` ${mark(part)}`));
}

export function parkedIn(url: string, page: Page, internal: boolean): Cause | undefined {
  // Searching every page of the user's own site would slow its crawl.
  const isSmall = (!internal || page.hasAtMostLinks(5)) && page.isShorterThan(MOST.source);
  const readsText = isSmall && (internal ? pathOf(url) === '/' : page.hasAtMostLinks(MOST.links));
  return (isSmall && hasParkingScript(page)) || offersInTitle(url, page) || (readsText && offersInText(url, page))
    ? PARKED
    : undefined;
}

/** Whether a redirect's target names the linked domain, and so may be a page that offers it for sale. */
export const namesDomainOf = (linked: string, to: string): boolean =>
  hostnameOf(to) !== hostnameOf(linked) &&
  targetOf(to)
    .toLowerCase()
    .includes(withoutWww(hostnameOf(linked)));

/** A page with nothing but a script that goes to /lander, as GoDaddy's parking has. That is followed as a hop. */
export function landerOf(page: Page): string | undefined {
  if (page.title || !page.isShorterThan(2000)) return undefined;
  const path = /location(?:\.href\s*=|\s*=|\.replace\()\s*["'](\/lander[^"']*)["']/.exec(page.source)?.[1];
  return path && !page.outline.text ? path : undefined;
}

/** Parking services send visitors on to ww1., ww25. or the like of the same domain. Real sites use ww2. and ww3. */
export function parkingHop(from: string, to: string): Cause | undefined {
  // A few real sites keep their downloads on ww1, or their pages about the war.
  if (to.includes('//ww1.') && (looksLikeFile(to) || /ww1|world-?war/i.test(pathOf(from)))) return undefined;
  const domain = /^ww(?:1|\d\d)\.(.+)/.exec(hostnameOf(to))?.[1];
  return domain && !/\/\/ww\d+\./.test(from) && isUnder(withoutWww(hostnameOf(from)), domain) ? PARKED : undefined;
}

const SELLERS =
  /(?:^|\.)(?:sedo|dan|afternic|hugedomains|atom|squadhelp|buydomains|forsale\.godaddy|expireddomains|domainmarket|brandbucket|brandpa|undeveloped|efty|dropcatch|namebright|snapnames|domainnamesales|perfectdomain)\.com$/;

/** A redirect to a marketplace's page about this domain. Some name it without its ending. */
export function sellerHop(from: string, to: string): Cause | undefined {
  const seller = SELLERS.exec(hostnameOf(to))?.[0].replace(/^\./, '');
  if (!seller) return undefined;
  const origin = withoutWww(hostnameOf(from));
  const [name = ''] = origin.split('.');
  if (isUnder(origin, seller) || seller.startsWith(`${name}.`)) return undefined;
  const target = targetOf(to).toLowerCase();
  return target.includes(origin) || target.split(/[/?=&]/).includes(name) ? PARKED : undefined;
}
