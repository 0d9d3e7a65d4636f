// The started of a crawl: where the start URLs land, which decides what the site is, and the other places to start from.

import type { Message } from '../../model/messages.ts';
import { finalUrlOf } from '../../model/outcome.ts';
import type { Problem } from '../../model/report.ts';
import { originOf, pathOf } from '../../util/url-parts.ts';
import type { Probed } from '../probe/job.ts';
import { sameDomain } from '../probe/scope.ts';
import type { Crawl } from './crawl.ts';
import type { AddressMap, LocalFiles } from './local.ts';
import { startProblem } from './problems.ts';
import { type ReportContext, toReportLink } from './report-link.ts';
import { Sitemaps } from './sitemaps.ts';

export interface StartResult {
  starts: readonly string[];
  site: string[];
  problem?: Problem<Message>;
  notices: Message[];
  unreadSitemaps: readonly string[];
}

export interface Seeds {
  starts: readonly string[];
  pages: readonly string[];
  /** False turns the search for them off. */
  sitemaps: readonly string[] | false;
}

const looksLikeSitemap = (url: string): boolean => /sitemap[^/]*\.(?:xml|txt)(?:\.gz)?$/i.test(pathOf(url));

async function startSite(
  crawl: Crawl,
  reportContext: ReportContext,
  seeds: Seeds,
  addresses: AddressMap | undefined,
): Promise<StartResult> {
  const { graph, rules, mask } = reportContext;
  const site = new Set<string>();
  const started: StartResult = { starts: seeds.starts, site: [], notices: [], unreadSitemaps: [] };
  const readsSite = rules.plan.level !== 'page';
  const startSitemaps = seeds.starts.filter((url) => readsSite && looksLikeSitemap(url));
  const starts = seeds.starts.filter((url) => !startSitemaps.includes(url));
  const visits = await Promise.all(
    starts.map(async (url) => ({ url, probed: await crawl.jobs.probeStart(crawl.markGiven(url, 'link')), left: false })),
  );

  for (const visit of visits) {
    const landing = finalUrlOf(visit.url, visit.probed.outcome);
    visit.left = !rules.scope.has(landing) && !(await sameDomain(visit.url, landing));
    if (visit.left || visit.probed.outcome.reason !== 'ok') continue;
    rules.scope.add(landing);
    site.add(originOf(landing));
    if (originOf(landing) !== originOf(visit.url))
      started.notices.push({ code: 'start-redirects', url: mask(visit.url), site: `${originOf(landing)}/` });
  }
  let stopped = 0;
  for (const { url, probed, left } of visits) {
    const link = graph.getOrAdd(url);
    const start = toReportLink(Object.assign(link, { outcome: probed.outcome }), reportContext);
    const problem =
      startProblem(start, left, probed.outcome.address) ??
      (readsSite && rules.plan.depth ? notAPage(start.url, probed) : undefined);
    started.problem ??= problem;
    if (problem) stopped++;
    crawl.record(link, problem ? { outcome: probed.outcome } : probed, true);
  }
  started.site = [...new Set(site.size ? site : seeds.starts.map(originOf))].map((origin) => `${origin}/`);
  if (stopped === seeds.starts.length) return started;

  for (const url of seeds.pages) crawl.add(url);
  const sitemaps = new Sitemaps(crawl);
  const named = [...startSitemaps, ...(seeds.sitemaps || [])];
  for (const url of named) crawl.markGiven(url, 'meta');
  if (named.length) await sitemaps.read(named);
  else if (readsSite && seeds.sitemaps !== false) for (const origin of site) await sitemaps.discover(origin);
  // A site under a prefix keeps its sitemap there, and not at the top of the host.
  const folder = readsSite && seeds.sitemaps !== false && !named.length && !started.problem ? addresses?.folder?.() : undefined;
  if (folder && pathOf(folder) !== '/' && !graph.get(`${folder}sitemap.xml`)?.outcome)
    await sitemaps.discover(folder.slice(0, -1));
  started.unreadSitemaps = sitemaps.unread;
  for (const url of sitemaps.entries ? [] : startSitemaps) {
    const link = graph.getOrAdd(url);
    const start = toReportLink(link, reportContext);
    const empty: Problem<Message> = { kind: 'nothing-checked', message: { code: 'start-is-no-sitemap', url: start.url } };
    started.problem ??= startProblem(start, false, link.outcome?.address) ?? (start.verdict === 'broken' ? undefined : empty);
  }
  return started;
}

function notAPage(url: string, { outcome }: Probed): Problem<Message> | undefined {
  if (outcome.reason !== 'ok' || outcome.isPage) return undefined;
  return { kind: 'nothing-checked', message: { code: 'start-is-no-page', url } };
}

/** Adds the local files. `web` is the result for the start URLs that are not files. */
async function startFiles(
  crawl: Crawl,
  { rules }: ReportContext,
  seeds: Seeds,
  local: LocalFiles,
  web?: StartResult,
): Promise<StartResult> {
  for (const url of local.pages(rules.scope)) crawl.add(url);
  const given = web ? [] : (seeds.sitemaps || []).map(crawl.rewrite);
  for (const url of given) crawl.markGiven(url, 'meta');
  for (const url of web ? [] : seeds.pages) crawl.add(crawl.rewrite(url));
  const sitemaps = new Sitemaps(crawl);
  const found = seeds.sitemaps === false || rules.plan.level === 'page' ? [] : local.sitemaps();
  await sitemaps.read(given.length ? given : found);
  return {
    problem: web?.problem,
    notices: web?.notices ?? [],
    starts: [...(web?.starts ?? []), ...local.labels],
    site: [...(web?.site ?? []), ...local.labels],
    unreadSitemaps: [...(web?.unreadSitemaps ?? []), ...sitemaps.unread],
  };
}

export async function startCrawl(
  crawl: Crawl,
  reportContext: ReportContext,
  seeds: Seeds,
  { local, addresses }: { local?: LocalFiles; addresses?: AddressMap },
): Promise<StartResult> {
  if (!local) return startSite(crawl, reportContext, seeds, addresses);
  const starts = seeds.starts.filter((url) => !local.isRoot(url));
  const web = starts.length ? await startSite(crawl, reportContext, { ...seeds, starts }, addresses) : undefined;
  return startFiles(crawl, reportContext, seeds, local, web);
}
