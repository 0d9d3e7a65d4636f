// --base-url: the production address of a folder or a preview server, and noticing when it is wanted.

import { Sitemaps } from '../../engine/crawl/sitemaps.ts';
import { open } from '../../engine/crawl/start.ts';
import type { Job, Probed, Prober } from '../../engine/probe/job.ts';
import type { Engine, Harness } from '../../engine/run.ts';
import { finalUrlOf } from '../../model/outcome.ts';
import type { Report } from '../../model/report.ts';
import { groupBy } from '../../report/findings.ts';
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
function sitemapTop(body: Buffer): string | undefined {
  const urls = [...body.toString('utf8', 0, 64 * 1024).matchAll(/<loc>([^<]{1,2048})</g)].flatMap(
    ([, url]) => absolute(url) ?? [],
  );
  let top = urls[0]?.replace(/[^/]*(?:\?.*)?$/, '');
  while (top && pathOf(top) !== '/' && !urls.every((url) => `${url}/`.startsWith(top as string)))
    top = top.replace(/[^/]*\/$/, '');
  return top;
}

/** A layer that shows `look` the answers to some jobs, and costs the others nothing. */
const watching =
  (matters: (job: Job) => boolean, look: (url: string, probed: Probed) => void) =>
  (next: Prober): Prober =>
  (job) =>
    matters(job)
      ? next(job).then((probed) => {
          look(finalUrlOf(job.url, probed.outcome), probed);
          return probed;
        })
      : next(job);

/** Maps the production address onto the server that the start URL is on. */
export function preview(base: string): Pick<Harness, 'layers' | 'rewrite' | 'open'> {
  let top: string | undefined;
  const learn = (start: string, { document }: Probed): void => {
    const canonical = absolute(document?.canonical);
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
  // A site under a prefix keeps its sitemap there, and not at the top of the host.
  const openBelow: typeof open = async (crawl, presenter, seeds) => {
    const opening = await open(crawl, presenter, seeds);
    const searches = seeds.sitemaps !== false && !seeds.sitemaps.length && presenter.rules.plan.level !== 'page';
    if (!top || pathOf(top) === '/' || !searches || opening.problem || presenter.graph.get(`${top}sitemap.xml`)?.outcome)
      return opening;
    const sitemaps = new Sitemaps(crawl);
    await sitemaps.discover(top.slice(0, -1));
    return { ...opening, unreadSitemaps: [...opening.unreadSitemaps, ...sitemaps.unread] };
  };
  return { open: openBelow, layers: [watching((job) => job.isStart || (!top && job.internal), learn)], rewrite };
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

/** Says so when the site takes itself to be at another address than the one that is being checked. */
export function mismatch({ rewrite, fileOf }: Harness, base: string | undefined): Pick<Harness, 'layers' | 'amend'> {
  const pages: Claim[] = [];
  let sitemap: string | undefined;
  const isLocal = (url: string): boolean => /\.html?$/i.test(fileOf?.(url) ?? '');
  const learn = (url: string, { document, answer }: Probed): void => {
    if (answer) sitemap ??= sitemapTop(answer.body);
    if (document?.type !== 'page') return;
    const canonical = absolute(document?.canonical);
    const steps = stepsOf(url).slice(base && isLocal(url) ? stepsOf(base).length : 0);
    pages.push({ canonical, top: canonical && (above(canonical, steps) ?? `${originOf(canonical)}/`) });
  };
  const matters = (job: Job): boolean =>
    job.kind === 'meta' || job.isStart || (fileOf !== undefined && pages.length < SAMPLE && isLocal(job.url));
  const amend = (report: Report, { rules, mask }: Engine): Report => {
    const [says, top] = claimOf(pages, sitemap, (url) => rules.scope.has(rewrite?.(url) ?? url)) ?? [];
    if (!top) return report;
    const notice = `${says} that this site is at ${top}, so links to that address counted as another site's, where a new page does not exist yet. To check them here, add --base-url ${top}`;
    return { ...report, notices: [...report.notices, mask(notice)] };
  };
  return { layers: [watching(matters, learn)], amend: [amend] };
}
