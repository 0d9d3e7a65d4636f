// --base-url: maps the production address onto a folder or a preview server, and suggests the flag when it is missing.

import type { PageEvent } from '../../engine/crawl/events.ts';
import type { AddressMap, LocalFiles } from '../../engine/crawl/local.ts';
import type { PageFacts } from '../../engine/extract/facts.ts';
import { Scope } from '../../engine/probe/scope.ts';
import { groupBy } from '../../util/group-by.ts';
import { hostOf, originOf, pathOf, targetOf, withoutWww } from '../../util/url-parts.ts';

/** A page's canonical URL, and the site's root that it implies. */
interface PageAddress {
  canonical: string | undefined;
  root: string | undefined;
}

const SAMPLED_PAGES = 30;

/** The folder's URL: with a trailing slash, and without a query, a fragment or index.html. */
export function baseOf(typed: string): string {
  const { origin, pathname } = new URL(typed.trim());
  return origin + pathname.replace(/(?:\/index\.html?|\/*)$/, '/');
}

/** What follows `base` in `url`, if it lies there. Neither the scheme nor `www.` counts. */
export function pathBelow(base: string, url: string): string | undefined {
  if (withoutWww(hostOf(url)) !== withoutWww(hostOf(base))) return undefined;
  const [path, root] = [pathOf(url), pathOf(base)];
  return `${path}/`.startsWith(root) ? targetOf(url).slice(Math.min(path.length, root.length)) : undefined;
}

const segmentsOf = (url: string): string[] =>
  pathOf(url)
    .replace(/(?:\/index)?\.html?$/, '')
    .split('/')
    .filter(Boolean);

/** `url` without these last path segments, if its path ends in them. */
function baseFor(url: string, segments: readonly string[]): string | undefined {
  const all = segmentsOf(url);
  const root = all.length - segments.length;
  const fits = root >= 0 && segments.every((segment, index) => segment === all[root + index]);
  return fits ? [originOf(url), ...all.slice(0, root), ''].join('/') : undefined;
}

const absolute = (href = ''): string | undefined =>
  /^https?:\/\//i.test(href.trim()) && URL.canParse(href) ? Object.assign(new URL(href), { hash: '' }).href : undefined;

/** The folder that the first entries of a sitemap have in common. */
function sitemapBase({ references }: PageFacts): string | undefined {
  const urls = references.slice(0, 500).flatMap(({ url }) => absolute(url) ?? []);
  let root = urls[0]?.replace(/[^/]*(?:\?.*)?$/, '');
  while (root && pathOf(root) !== '/' && !urls.every((url) => `${url}/`.startsWith(root as string)))
    root = root.replace(/[^/]*\/$/, '');
  return root;
}

/** Maps the production address onto the server that the start URL is on. */
export function previewAddresses(base: string): AddressMap & { onPage(page: PageEvent): void } {
  let root: string | undefined;
  const onPage = ({ url: start, internal, facts }: PageEvent): void => {
    if (root || !internal) return;
    const canonical = absolute(facts.canonical);
    const rest = canonical && pathBelow(base, canonical);
    const same = originOf(start) + pathOf(base);
    // The canonical URL gives the page's depth in production, and so the preview's root.
    const fromCanonical = rest === undefined ? undefined : baseFor(start, segmentsOf(`${originOf(base)}/${rest}`));
    const isHome = rest === '' && pathOf(start).endsWith('/');
    root ??=
      (rest || isHome ? fromCanonical : undefined) ?? (pathBelow(same, start) === undefined ? `${originOf(start)}/` : same);
  };
  const rewrite = (url: string): string => {
    const rest = root && pathBelow(root, url) === undefined ? pathBelow(base, url) : undefined;
    return rest === undefined ? url : root + rest;
  };
  return { rewrite, onPage, folder: () => root };
}

/** The root that most canonical links, or else the sitemap, name, if it is not the one being checked. */
function declaredBaseOf(
  pages: readonly PageAddress[],
  sitemap: string | undefined,
  isOwn: (url: string) => boolean,
): [string, string] | undefined {
  const foreign = groupBy(pages, ({ canonical, root }) => (canonical && !isOwn(canonical) ? root : undefined));
  for (const [root, { length }] of foreign) if (root && length * 2 > pages.length) return ['The canonical links say', root];
  return sitemap && !isOwn(sitemap) ? ['The sitemap says', sitemap] : undefined;
}

export interface BaseUrlAdvisor {
  onPage(page: PageEvent): void;
  /** `starts` say which hosts are the site's own. */
  notices(starts: readonly string[], exactHost: boolean | undefined): string[];
}

/** Suggests --base-url when the site's pages name another address than the one being checked. */
export function baseUrlAdvisor(
  base: string | undefined,
  rewrite?: AddressMap['rewrite'],
  fileOf?: LocalFiles['fileOf'],
): BaseUrlAdvisor {
  const pages: PageAddress[] = [];
  let sitemap: string | undefined;
  const isLocal = (url: string): boolean => /\.html?$/i.test(fileOf?.(url) ?? '');
  return {
    onPage({ url, isStart, facts }) {
      if (facts.type.startsWith('sitemap') && facts.references[0]?.kind === 'link') sitemap ??= sitemapBase(facts);
      if (facts.type !== 'page' || !(isStart || (pages.length < SAMPLED_PAGES && isLocal(url)))) return;
      const canonical = absolute(facts.canonical);
      const segments = segmentsOf(url).slice(base && isLocal(url) ? segmentsOf(base).length : 0);
      pages.push({ canonical, root: canonical && (baseFor(canonical, segments) ?? `${originOf(canonical)}/`) });
    },
    notices(starts, exactHost) {
      const scope = new Scope(exactHost);
      for (const start of starts) if (/^https?:\/\/[^/]+\//.test(start)) scope.add(start);
      const [says, root] = declaredBaseOf(pages, sitemap, (url) => scope.has(rewrite?.(url) ?? url)) ?? [];
      if (!root) return [];
      return [
        `${says} that this site is at ${root}, so links to that address count as links to the live site, where new pages do not exist yet. To check them here, add --base-url ${root}`,
      ];
    },
  };
}
