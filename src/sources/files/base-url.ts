// --base-url: the production address of a folder or a preview server, and noticing when it is wanted.

import type { PageEvent } from '../../engine/crawl/events.ts';
import type { AddressMap, LocalFiles } from '../../engine/crawl/local.ts';
import type { PageFacts } from '../../engine/extract/facts.ts';
import { Scope } from '../../engine/probe/scope.ts';
import { groupBy } from '../../util/group-by.ts';
import { hostOf, originOf, pathOf, targetOf, withoutWww } from '../../util/url-parts.ts';

/** What a page says of its own address, and so of the site's. */
interface Claim {
  canonical: string | undefined;
  top: string | undefined;
}

/** How many local pages are asked. */
const SAMPLE = 30;

/** With a slash at its end, and nothing that is no part of a folder's address. */
export function baseOf(typed: string): string {
  const { origin, pathname } = new URL(typed.trim());
  return origin + pathname.replace(/(?:\/index\.html?|\/*)$/, '/');
}

/** What follows `base` in `url`, if it lies there. Neither the scheme nor `www.` counts. */
export function below(base: string, url: string): string | undefined {
  if (withoutWww(hostOf(url)) !== withoutWww(hostOf(base))) return undefined;
  const [path, top] = [pathOf(url), pathOf(base)];
  return `${path}/`.startsWith(top) ? targetOf(url).slice(Math.min(path.length, top.length)) : undefined;
}

const stepsOf = (url: string): string[] =>
  pathOf(url)
    .replace(/(?:\/index)?\.html?$/, '')
    .split('/')
    .filter(Boolean);

/** The folder of `longer` that `steps` lead down from, if its path ends in them. */
function above(longer: string, steps: readonly string[]): string | undefined {
  const all = stepsOf(longer);
  const top = all.length - steps.length;
  const fits = top >= 0 && steps.every((step, index) => step === all[top + index]);
  return fits ? [originOf(longer), ...all.slice(0, top), ''].join('/') : undefined;
}

const absolute = (href = ''): string | undefined =>
  /^https?:\/\//i.test(href.trim()) && URL.canParse(href) ? Object.assign(new URL(href), { hash: '' }).href : undefined;

/** The folder that the first entries of a sitemap have in common. */
function sitemapTop({ references }: PageFacts): string | undefined {
  const urls = references.slice(0, 500).flatMap(({ url }) => absolute(url) ?? []);
  let top = urls[0]?.replace(/[^/]*(?:\?.*)?$/, '');
  while (top && pathOf(top) !== '/' && !urls.every((url) => `${url}/`.startsWith(top as string)))
    top = top.replace(/[^/]*\/$/, '');
  return top;
}

/** Maps the production address onto the server that the start URL is on. */
export function preview(base: string): AddressMap & { onPage(page: PageEvent): void } {
  let top: string | undefined;
  const onPage = ({ url: start, internal, facts }: PageEvent): void => {
    if (top || !internal) return;
    const canonical = absolute(facts.canonical);
    const rest = canonical && below(base, canonical);
    const same = originOf(start) + pathOf(base);
    // The page says where it stands in production, and so how far below the preview's top it is.
    const told = rest === undefined ? undefined : above(start, stepsOf(`${originOf(base)}/${rest}`));
    const isHome = rest === '' && pathOf(start).endsWith('/');
    top ??= (rest || isHome ? told : undefined) ?? (below(same, start) === undefined ? `${originOf(start)}/` : same);
  };
  const rewrite = (url: string): string => {
    const rest = top && below(top, url) === undefined ? below(base, url) : undefined;
    return rest === undefined ? url : top + rest;
  };
  return { rewrite, onPage, folder: () => top };
}

/** The address that most of these pages, or else the sitemap, give the site, where that is not the one being checked. */
function claimOf(
  pages: readonly Claim[],
  sitemap: string | undefined,
  isOwn: (url: string) => boolean,
): [string, string] | undefined {
  const foreign = groupBy(pages, ({ canonical, top }) => (canonical && !isOwn(canonical) ? top : undefined));
  for (const [top, { length }] of foreign) if (top && length * 2 > pages.length) return ['The canonical links say', top];
  return sitemap && !isOwn(sitemap) ? ['The sitemap says', sitemap] : undefined;
}

export interface Mismatch {
  onPage(page: PageEvent): void;
  /** `starts` say which hosts are the site's own. */
  notices(starts: readonly string[], exactHost: boolean | undefined): string[];
}

/** Says so when the site takes itself to be at another address than the one that is being checked. */
export function mismatch(base: string | undefined, rewrite?: AddressMap['rewrite'], fileOf?: LocalFiles['fileOf']): Mismatch {
  const pages: Claim[] = [];
  let sitemap: string | undefined;
  const isLocal = (url: string): boolean => /\.html?$/i.test(fileOf?.(url) ?? '');
  return {
    onPage({ url, isStart, facts }) {
      if (facts.type.startsWith('sitemap') && facts.references[0]?.kind === 'link') sitemap ??= sitemapTop(facts);
      if (facts.type !== 'page' || !(isStart || (pages.length < SAMPLE && isLocal(url)))) return;
      const canonical = absolute(facts.canonical);
      const steps = stepsOf(url).slice(base && isLocal(url) ? stepsOf(base).length : 0);
      pages.push({ canonical, top: canonical && (above(canonical, steps) ?? `${originOf(canonical)}/`) });
    },
    notices(starts, exactHost) {
      const scope = new Scope(exactHost);
      for (const start of starts) if (/^https?:\/\/[^/]+\//.test(start)) scope.add(start);
      const [says, top] = claimOf(pages, sitemap, (url) => scope.has(rewrite?.(url) ?? url)) ?? [];
      if (!top) return [];
      return [
        `${says} that this site is at ${top}, so links to that address counted as another site's, where a new page does not exist yet. To check them here, add --base-url ${top}`,
      ];
    },
  };
}
