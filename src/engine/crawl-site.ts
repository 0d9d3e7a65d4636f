// Crawls a site and checks its links. It reads no local file, so the server can hand it a stranger's settings.
import type { Message } from '../model/messages.ts';
import type { Progress, Report } from '../model/report.ts';
import { parseSettings } from '../model/settings/parse.ts';
import type { Settings } from '../model/settings/schema.ts';
import { buildReport } from './crawl/build-report.ts';
import { Crawl } from './crawl/crawl.ts';
import type { CrawlEvents } from './crawl/events.ts';
import { Graph } from './crawl/graph.ts';
import type { AddressMap, LocalFiles } from './crawl/local.ts';
import { ranking } from './crawl/ranks.ts';
import { Ledger } from './crawl/recorder.ts';
import { type Presenter, toReportLink } from './crawl/report-link.ts';
import { Rules } from './crawl/rules.ts';
import { seedsOf } from './crawl/seeds.ts';
import { open } from './crawl/start.ts';
import { Variants } from './crawl/variants.ts';
import { createContext } from './probe/context.ts';
import { NetworkWatch } from './probe/network-outage.ts';
import { watchingSite } from './probe/site-outage.ts';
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
  /** Called a few times a second, and once at the end. */
  onProgress?: (progress: Progress) => void;
}

const PROGRESS_MS = 100;

function progressOf({ pages, totals }: Ledger, requests: number, seconds: number): Progress {
  const { found, settled, checked, broken } = totals;
  return { pages, found, checked, broken, waiting: found - settled, requests, seconds };
}

/** Rejects with a UsageError, before any request, when a start or a setting cannot be used. */
export async function crawlSite(
  starts: readonly string[],
  given: Settings,
  options: CrawlOptions = {},
): Promise<Report<Message>> {
  const { signal, policy, local, addresses, onLink, onProgress, onTrace } = options;
  const settings = parseSettings(given);
  const seeds = seedsOf(starts, settings);
  const context = createContext(settings, { ...seeds, policy, fileOf: local?.fileOf, onTrace });
  const { network, mask } = context;
  const rules = new Rules(settings, context);
  const graph = new Graph((url) => rules.scope.has(url), mask, rules.plan.maxUrls);
  const presenter: Presenter = { graph, rules, mask, judge: createJudge(settings.policy, settings.rules, local?.fileOf) };
  const ledger = new Ledger(graph, presenter.judge, onLink && ((link) => onLink(toReportLink(link, presenter))));
  const variants = new Variants(graph);
  const networkWatch = new NetworkWatch(context, { known: options.controls });
  const probe = networkWatch.wrap(watchingSite(proberWith(options.sources ?? [], context), context));
  const rank = ranking(rules.plan.pagesInWaves || settings.budget !== undefined, options.lastRead);
  const rewrite = addresses?.rewrite ?? ((url: string): string => url);
  const crawl = new Crawl({ rules, graph, ledger, variants, network, probe, rank, rewrite, mask, events: options });

  return withinBudget(context, settings, signal, async ({ startedAt, seconds }) => {
    const progress = (): void => onProgress?.(progressOf(ledger, network.requests, seconds()));
    const ticker = onProgress && setInterval(progress, PROGRESS_MS);
    try {
      const opening = await open(crawl, presenter, seeds, options);
      await crawl.run();
      const cutOff = await networkWatch.cutOffUrls((url) => graph.get(url)?.reported === true);
      progress();
      const ending = { startedAt, seconds: seconds(), requests: network.requests, interrupted: signal?.aborted === true };
      const report = buildReport(presenter, { ...ending, opening, ledger, cutOff, copies: variants.copies() });
      return await withSuggestions(report, { ...options.suggest, graph, context, local });
    } finally {
      clearInterval(ticker);
    }
  });
}
