// Hosts that serve their home page, with 200, at every path that they do not know.
import { originOf, pathOf, withoutQuery } from '../../util/url-parts.ts';
import type { Reference } from '../extract/document.ts';
import type { PageFacts } from '../extract/facts.ts';
import type { Page } from '../extract/html.ts';
import { isHomeUrl, sectionOf } from './landing.ts';

/** What is known of the checked site's start page. A check of single links has no `content`, and only the start of the title. */
export interface StartPage {
  url: string;
  title: string;
  links: number;
  content?: { isHome: boolean; headings: string; size: number; targets: ReadonlySet<string> };
}

const SHARED_TARGETS = 0.9;
const SIZE_TOLERANCE = 0.05;
const LITTLE_TEXT = 150;
/** Mount points and routers. An application may be sent with its home page already drawn, and then draw the route. */
const APPLICATION =
  /\sid=["']?(?:root|app|__next|__nuxt|___gatsby|__docusaurus|svelte|q-app|[\w-]{1,30}-(?:root|app))["'\s>]|<(?:app-root|router-view|router-outlet)\b|\s(?:ng-(?:app|view|version)|ui-view|data-sveltekit-[\w-]+|data-reactroot|data-server-rendered)\b|__(?:remix|reactRouter)Context|_framework\/blazor|\bpopstate\b/;

/** A query may differ for each visit. */
export const targetsOf = (references: readonly Reference[]): Set<string> =>
  new Set(references.map(({ url }) => withoutQuery(url)));

export function hasSameTargets({ references }: Page, others: ReadonlySet<string>): boolean {
  const own = targetsOf(references);
  return [...own].filter((target) => others.has(target)).length >= SHARED_TARGETS * Math.max(own.size, others.size);
}

export const startPageOf = (url: string, { title = '', headings, size, references }: PageFacts): StartPage => ({
  url,
  title,
  links: references.filter(({ kind }) => kind === 'link').length,
  content: { isHome: isHomeUrl(url), headings: headings.join('\n'), size, targets: targetsOf(references) },
});

/** Runs for every own page, so the cheap tests come first. */
export function looksLikeStartPage(page: Page, { title, links, content }: StartPage): boolean {
  if (!content) return title !== '' && page.title?.startsWith(title) === true && !page.hasAtMostLinks(links / 2);
  return (
    (page.title ?? '') === title &&
    page.headingTexts.join('\n') === content.headings &&
    [page.source, page.decodedSource].some(({ length }) => Math.abs(length - content.size) <= SIZE_TOLERANCE * content.size) &&
    hasSameTargets(page, content.targets)
  );
}

/**
 * The root of the page's host, if its canonical link or og:url names the root of a site, or its section, if one names that.
 * A domain that was bought names its buyer's root.
 */
export function claimedFolderOf(url: string, { canonical, sharedUrl }: Page): string | undefined {
  for (const href of [canonical, sharedUrl]) {
    const named = href && href !== url ? URL.parse(href, url) : undefined;
    if (!named?.protocol.startsWith('http') || named.search) continue;
    if (isHomeUrl(named.origin + named.pathname)) return `${originOf(url)}/`;
    const section = sectionOf(url);
    if (section && pathOf(section) === named.pathname.replace(/\/?$/, '/')) return section;
  }
  return undefined;
}

/** Whether a script may show another page at each address, so that equal HTML proves nothing. */
export function mayDrawRoutes(page: Page): boolean {
  const { isShell, hasPlayer, text } = page.outline;
  const isBare = text.length < LITTLE_TEXT && page.hasAtMostLinks(2);
  if (isBare && (page.hasScripts || hasPlayer || page.references.some(({ kind }) => kind === 'frame'))) return true;
  return isShell || (page.hasScripts && APPLICATION.test(page.source));
}
