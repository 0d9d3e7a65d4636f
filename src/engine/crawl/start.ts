// The opening of a crawl: where the start URLs land, which decides what the site is, and the other places to start from.
import { finalUrlOf } from '../../model/outcome.ts';
import type { Problem } from '../../model/report.ts';
import { originOf, pathOf } from '../../util/url-parts.ts';
import type { Probed } from '../probe/job.ts';
import type { Crawl } from './crawl.ts';
import { startProblem } from './problems.ts';
import { type Presenter, toReportLink } from './report-link.ts';
import { sameDomain } from './scope.ts';
import { Sitemaps } from './sitemaps.ts';

export interface Opening {
  starts: readonly string[];
  site: string[];
  /** False when only the given links were checked. */
  crawled: boolean;
  problem?: Problem;
  notices: string[];
  unreadSitemaps: readonly string[];
}

export interface Seeds {
  starts: readonly string[];
  pages: readonly string[];
  /** False turns the search for them off. */
  sitemaps: readonly string[] | false;
}

const looksLikeSitemap = (url: string): boolean => /sitemap[^/]*\.(?:xml|txt)(?:\.gz)?$/i.test(pathOf(url));

export async function open(crawl: Crawl, presenter: Presenter, seeds: Seeds): Promise<Opening> {
  const { graph, rules, mask } = presenter;
  const site = new Set<string>();
  const opening: Opening = { starts: seeds.starts, site: [], crawled: true, notices: [], unreadSitemaps: [] };
  const readsSite = rules.plan.level !== 'page';
  const startSitemaps = seeds.starts.filter((url) => readsSite && looksLikeSitemap(url));
  const starts = seeds.starts.filter((url) => !startSitemaps.includes(url));
  const visits = await Promise.all(
    starts.map(async (url) => ({ url, probed: await crawl.jobs.visit(crawl.name(url, 'link')), left: false })),
  );

  for (const visit of visits) {
    const landing = finalUrlOf(visit.url, visit.probed.outcome);
    visit.left = !rules.scope.has(landing) && !(await sameDomain(visit.url, landing));
    if (visit.left || visit.probed.outcome.reason !== 'ok') continue;
    rules.scope.add(landing);
    site.add(originOf(landing));
    if (originOf(landing) !== originOf(visit.url))
      opening.notices.push(`${mask(visit.url)} redirects, so the site is ${originOf(landing)}/.`);
  }
  let stopped = 0;
  for (const { url, probed, left } of visits) {
    const link = graph.at(url);
    const start = toReportLink(Object.assign(link, { outcome: probed.outcome }), presenter);
    const problem =
      startProblem(start, left, probed.outcome.address) ??
      (readsSite && rules.plan.depth ? notAPage(start.url, probed) : undefined);
    opening.problem ??= problem;
    if (problem) stopped++;
    crawl.land(link, problem ? { outcome: probed.outcome } : probed);
  }
  opening.site = [...new Set(site.size ? site : seeds.starts.map(originOf))].map((origin) => `${origin}/`);
  if (stopped === seeds.starts.length) return opening;

  for (const url of seeds.pages) crawl.add(url, 'link');
  const sitemaps = new Sitemaps(crawl);
  const named = [...startSitemaps, ...(seeds.sitemaps || [])];
  for (const url of named) crawl.name(url, 'meta');
  if (named.length) await sitemaps.read(named);
  else if (readsSite && seeds.sitemaps !== false) for (const origin of site) await sitemaps.discover(origin);
  opening.unreadSitemaps = sitemaps.unread;
  for (const url of sitemaps.entries ? [] : startSitemaps) {
    const link = graph.at(url);
    const start = toReportLink(link, presenter);
    const empty: Problem = { kind: 'nothing-checked', message: `${start.url} is not a sitemap, or lists no pages.` };
    opening.problem ??= startProblem(start, false, link.outcome?.address) ?? (start.verdict === 'broken' ? undefined : empty);
  }
  return opening;
}

function notAPage(url: string, { outcome }: Probed): Problem | undefined {
  if (outcome.reason !== 'ok' || outcome.isPage) return undefined;
  return { kind: 'nothing-checked', message: `${url} works, but it is not an HTML page, so it has no links to check.` };
}
