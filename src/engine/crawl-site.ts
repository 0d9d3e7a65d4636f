// Crawls a site and checks its links. It reads no local file, so the server can safely run it with any user's settings.
import type { Message } from '../model/messages.ts';
import type { Progress, Report } from '../model/report.ts';
import { parseSettings } from '../model/settings/parse.ts';
import type { Settings } from '../model/settings/schema.ts';
import { buildReport } from './crawl/build-report.ts';
import { Crawl } from './crawl/crawl.ts';
import type { CrawlEvents } from './crawl/events.ts';
import { Graph } from './crawl/graph.ts';
import type { AddressMap, LocalFiles } from './crawl/local.ts';
import { planOf, slicePlanOf } from './crawl/plan.ts';
import { type Ranking, ranking } from './crawl/ranks.ts';
import { isNoFinding, isOk, Recorder } from './crawl/recorder.ts';
import { type ReportContext, toReportLink } from './crawl/report-link.ts';
import { Rules } from './crawl/rules.ts';
import { seedsOf } from './crawl/seeds.ts';
import { startCrawl } from './crawl/start.ts';
import type { StepOptions } from './crawl/step-plan.ts';
import { Variants } from './crawl/variants.ts';
import type { MemoryOptions } from './memory/page-memory.ts';
import { createContext } from './probe/context.ts';
import { withStartPages } from './probe/every-path.ts';
import { NetworkWatch } from './probe/network-outage.ts';
import { withSiteWatch } from './probe/site-outage.ts';
import { proberWith, type RunOptions, withinBudget } from './run.ts';
import { type SuggestOptions, withSuggestions } from './suggest/suggest.ts';
import { createJudge } from './verdict/policy.ts';

export interface CrawlOptions extends RunOptions, CrawlEvents {
  /** When each page was last read, in any unit. Pages that waited longest are read first. */
  lastRead?: ReadonlyMap<string, number>;
  /** The files among the starts. A source must answer for their URLs. */
  local?: LocalFiles;
  addresses?: AddressMap;
  suggest?: SuggestOptions;
  /** The pages of earlier runs. */
  memory?: MemoryOptions;
  /** Makes the crawl a step of a round. Its report has no places for redirects and skipped links. */
  step?: StepOptions;
  /** Called a few times a second, and once at the end. */
  onProgress?: (progress: Progress) => void;
}

const PROGRESS_MS = 100;

function progressOf({ pages, totals }: Recorder, requests: number, seconds: number): Progress {
  const { found, settled, checked, broken } = totals;
  return { pages, found, checked, broken, waiting: found - settled, requests, seconds };
}

/** Rejects with a UsageError, before any request, when a start or a setting cannot be used. */
export async function crawlSite(
  starts: readonly string[],
  given: Settings,
  options: CrawlOptions = {},
): Promise<Report<Message>> {
  const { signal, policy, local, addresses, onLink, onProgress, onTrace, fingerprints } = options;
  const settings = parseSettings(given);
  const seeds = seedsOf(starts, settings);
  const context = createContext(settings, {
    ...seeds,
    policy,
    fileOf: local?.fileOf,
    onTrace,
    makesFingerprints: Boolean(fingerprints),
  });
  const { network, mask } = context;
  const slice = options.step?.slice;
  const rules = new Rules(settings, slice ? slicePlanOf(settings) : planOf(settings), context);
  const graph = new Graph((url) => rules.scope.has(url), mask, rules.plan.maxUrls);
  const reportContext: ReportContext = { graph, rules, mask, judge: createJudge(settings.policy, settings.rules, local?.fileOf) };
  reportContext.reportsFingerprints = fingerprints === 'for-report';
  const recorder = new Recorder(
    graph,
    reportContext.judge,
    options.step ? isNoFinding : isOk,
    onLink && ((link) => onLink(toReportLink(link, reportContext))),
  );
  const step = options.step && new (await import('./crawl/step.ts')).Step(slice, graph, mask);
  const variants = new Variants(graph);
  const networkWatch = new NetworkWatch(context, { known: options.controls });
  const memory = options.memory && new (await import('./memory/page-memory.ts')).PageMemory(options.memory, settings, context);
  const answer = proberWith(options.sources ?? [], context);
  const watched = networkWatch.wrap(withSiteWatch(answer, context));
  const remembered = withStartPages(memory?.wrap(watched) ?? watched, context);
  const stalePages = memory && new (await import('./crawl/stale-pages.ts')).StalePages(graph, mask);
  const confirmed = stalePages?.wrap(remembered) ?? remembered;
  const probe = step?.wrap(confirmed) ?? confirmed;
  const rank: Ranking =
    step && slice
      ? (link, isPage) => step.rank(link, isPage)
      : ranking(rules.plan.linksWait || settings.budget !== undefined, options.lastRead);
  const rewrite = addresses?.rewrite ?? ((url: string): string => url);
  const crawl = new Crawl({
    rules,
    graph,
    recorder,
    variants,
    network,
    probe,
    rank,
    memory,
    stalePages,
    step,
    rewrite,
    mask,
    events: options,
  });

  return withinBudget(context, settings, signal, async ({ startedAt, seconds }) => {
    const progress = (): void => onProgress?.(progressOf(recorder, network.requests, seconds()));
    const ticker = onProgress && setInterval(progress, PROGRESS_MS);
    try {
      const started = await startCrawl(crawl, reportContext, seeds, { local, addresses, slice });
      if (slice && !started.problem) for (const page of await slice.pendingPages()) crawl.addPending(page);
      await crawl.run();
      const lostToOutage = await networkWatch.urlsLostToOutage((url) => graph.get(url)?.reported === true);
      memory?.finish(lostToOutage);
      const stepResult = step?.result(crawl.traps.state);
      if (stepResult) options.step?.onEnd(stepResult);
      progress();
      // A link may have been requested again since, after an outage.
      const catchAllLinks = [...context.catchAllLinks].filter((url) => graph.get(url)?.outcome?.reason === 'soft-404').sort();
      options.onCatchAllLinks?.(catchAllLinks.map(mask));
      const result = { startedAt, seconds: seconds(), requests: network.requests, interrupted: signal?.aborted === true };
      const report = buildReport(reportContext, {
        ...result,
        started,
        recorder,
        lostToOutage,
        copies: variants.copies(),
        catchAllLinks,
        isPartOfSite: slice !== undefined && (slice.traps !== undefined || stepResult?.deferred.length !== 0),
        keptNamesFromProxy: network.connector.keptNamesFromProxy,
      });
      return await withSuggestions(report, {
        obeysRobots: settings.robots,
        ...options.suggest,
        graph,
        context,
        local,
        probe: answer,
        rewrite,
      });
    } finally {
      clearInterval(ticker);
    }
  });
}
