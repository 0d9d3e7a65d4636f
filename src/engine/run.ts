// One run of the engine: wires its parts together, and sees the run to its end.

import type { Progress, Report, ReportLink } from '../model/report.ts';
import { parseSettings } from '../model/settings/parse.ts';
import type { Settings } from '../model/settings/schema.ts';
import { toMilliseconds } from '../model/settings/values.ts';
import type { Kind } from '../model/vocabulary.ts';
import { buildReport } from './crawl/build-report.ts';
import { Crawl } from './crawl/crawl.ts';
import { Graph } from './crawl/graph.ts';
import { Ledger } from './crawl/ledger.ts';
import { NetworkWatch } from './crawl/network-outage.ts';
import { MAX_PAGE_BYTES } from './crawl/plan.ts';
import { ranking } from './crawl/ranks.ts';
import { type Presenter, toReportLink } from './crawl/report-link.ts';
import { Rules } from './crawl/rules.ts';
import { seedsOf } from './crawl/seeds.ts';
import { watchingSite } from './crawl/site-outage.ts';
import { type Opening, open } from './crawl/start.ts';
import { Variants } from './crawl/variants.ts';
import { resolver } from './extract/resolve.ts';
import { Network } from './net/network.ts';
import type { HostPace } from './net/pace.ts';
import { forHost, Identity } from './probe/identity.ts';
import type { Prober } from './probe/job.ts';
import { prober } from './probe/probe.ts';
import type { ProbeContext } from './probe/tries.ts';
import { judging } from './verdict/policy.ts';
import { masker } from './verdict/secrets.ts';

export interface CheckOptions extends Settings {
  /** Stops the run. The promise still resolves, with what was found so far. */
  signal?: AbortSignal;
  /** Called as each link settles. Its places and counts are those known at that moment; the report has the last word. */
  onLink?: (link: ReportLink) => void;
  /** Called a few times a second, and once at the end. */
  onProgress?: (progress: Progress) => void;
  /** Called with a sentence for each request, hop and signal behind a link's verdict. */
  onTrace?: (event: { url: string; line: string }) => void;
}

/** What a layer around the prober may use. */
export interface Engine extends ProbeContext {
  rules: Rules;
  graph: Graph;
  /** A URL as the report shows it. */
  mask: (text: string) => string;
}

/** What only the command and the server may decide. */
export interface Harness {
  /** Allows the start URL's own host and port even if they are private. Never for a URL that a stranger chose. */
  trustStart?: boolean;
  /** Checks exactly these URLs as links of the target site, and reads nothing, not even the start page. */
  only?: readonly { url: string; kind: Kind }[];
  /** URLs on other sites that worked lately. If no other site answers, they show whether this machine's network is down. */
  controls?: readonly string[];
  /** When each page was last read, in any unit. Pages that waited longest are read first. */
  lastRead?: ReadonlyMap<string, number>;
  /** Allows only ports 80 and 443. */
  standardPorts?: boolean;
  /** The most that is read of a page, after decompression. */
  maxPageBytes?: number;
  /** More certificate authorities, in PEM. */
  authorities?: string;
  /** Asks these name servers, and not the system's. */
  nameServers?: readonly string[];
  /** Layers around the prober, innermost first. Each may answer a job itself, or change the answer. */
  layers?: readonly ((next: Prober, engine: Engine) => Prober)[];
  /** Maps each URL that a page refers to onto the one to check. */
  rewrite?: (url: string) => string;
  /** The path of the local file that a URL stands for. Reports show the path and patterns match it; it is never an action or a trap. */
  fileOf?: (url: string) => string | undefined;
  /** Opens the crawl in the usual opening's stead. */
  open?: typeof open;
  /** Has the last word on the report, while the graph and the network are still there. */
  amend?: readonly ((report: Report, engine: Engine) => Report | Promise<Report>)[];
}

const PROGRESS_MS = 100;
const FILES_NOT_RENDERED = 'Local files are not rendered: serve the folder, and check its URL with --render.';
const OUT_OF_TIME = { reason: 'out-of-time', evidence: 'The time budget ran out first.' } as const;

function hostPace(settings: Settings, host: string, own: boolean): HostPace {
  const named = forHost(settings.hosts, host);
  return { own, concurrency: named?.concurrency ?? settings.hostConcurrency ?? (own ? 32 : 4), rate: named?.rate };
}

function addOnly(crawl: Crawl, only: NonNullable<Harness['only']>, starts: readonly string[], renders: boolean): Opening {
  const resolve = resolver(starts[0] as string, undefined, 'utf-8');
  for (const { url, kind } of only) {
    const found = resolve(url);
    // Only rendering reports a URL with a fragment: a route, which is a page of its own.
    const route = renders && found && /^!?\/./.test(found.fragment) ? `#${found.fragment}` : '';
    crawl.add(found ? found.url + route : url, kind, found?.valid ?? false, true);
  }
  return { starts, site: [...starts], crawled: false, notices: [], unreadSitemaps: [] };
}

/** Checks web addresses. It reads no local file, so the server can hand it a stranger's settings. */
export async function runCheck(targets: readonly string[], options: CheckOptions, harness: Harness): Promise<Report> {
  const { signal, onLink, onProgress, onTrace, ...given } = options;
  const settings = parseSettings(given);
  const seeds = seedsOf(targets, settings);
  const identity = new Identity(settings, seeds.starts, seeds.signIns);
  const rules = new Rules(harness.only ? { ...settings, depth: 0 } : settings, harness.fileOf, (url) => identity.isSignedIn(url));
  for (const start of seeds.starts) rules.scope.add(start);
  const hide = masker(identity.secrets.filter((secret) => !seeds.starts.some((start) => start.includes(secret))));
  const mask = harness.fileOf ? (text: string): string => hide(harness.fileOf?.(text) ?? text) : hide;
  const wantsBrowser = settings.render || settings.secondOpinion;
  const browser = wantsBrowser ? await (await import('../sources/browser/index.ts')).openBrowser(settings, harness) : undefined;
  const network = new Network({
    ...harness,
    ...settings,
    concurrency: settings.concurrency ?? 128,
    trusted: harness.trustStart ? seeds.starts : [],
    forHost: (host) => hostPace(settings, host, rules.scope.hasHost(host)),
  });
  const graph = new Graph((url) => rules.scope.has(url), mask, rules.plan.maxUrls);
  const engine: Engine = {
    network,
    identity,
    rules,
    graph,
    mask,
    method: settings.method ?? 'auto',
    timeoutMs: toMilliseconds(settings.timeout ?? '10s'),
    maxRedirects: settings.maxRedirects ?? 20,
    maxPageBytes: harness.maxPageBytes ?? MAX_PAGE_BYTES,
    trace: onTrace && ((url, line) => onTrace({ url: mask(url), line: mask(line) })),
  };
  const presenter: Presenter = { graph, rules, mask, judge: judging(settings.policy, settings.rules, harness.fileOf) };
  const ledger = new Ledger(graph, presenter.judge, onLink && ((link) => onLink(toReportLink(link, presenter))));
  const layers = [...(browser ? [browser.layer] : []), ...(harness.layers ?? [])];
  const networkWatch = new NetworkWatch(engine, { known: harness.controls, site: harness.only && seeds.starts[0] });
  const layered = layers.reduce((next, layer) => layer(next, engine), prober(engine));
  const probe = networkWatch.layer(watchingSite(layered, engine, (url) => harness.fileOf?.(url) !== undefined));
  const variants = new Variants(graph);
  const rank = ranking(rules.plan.pagesInWaves || settings.budget !== undefined, harness.lastRead);
  const crawl = new Crawl({ rules, graph, ledger, variants, network, probe, rank, rewrite: harness.rewrite ?? ((url) => url) });

  const startedAt = new Date();
  const began = performance.now();
  const seconds = (): number => Math.round((performance.now() - began) / 10) / 100;
  const progress = (): void => {
    const { found, settled, checked, broken } = ledger.totals;
    onProgress?.({
      pages: ledger.pages,
      found,
      checked,
      broken,
      waiting: found - settled,
      requests: network.requests,
      seconds: seconds(),
    });
  };
  const interrupt = (): void => network.stop();
  const ticker = onProgress && setInterval(progress, PROGRESS_MS);
  const deadline = settings.budget ? setTimeout(() => network.stop(OUT_OF_TIME), toMilliseconds(settings.budget)) : undefined;
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  try {
    const opening = harness.only
      ? addOnly(crawl, harness.only, seeds.starts, Boolean(settings.render))
      : await (harness.open ?? open)(crawl, presenter, seeds);
    await crawl.run();
    const cutOff = await networkWatch.cutOffLinks(graph);
    progress();
    const ending = { startedAt, seconds: seconds(), requests: network.requests, interrupted: signal?.aborted === true };
    let report = buildReport(presenter, { ...ending, opening, ledger, cutOff, copies: variants.copies() });
    if (settings.render && harness.fileOf) report.notices.push(FILES_NOT_RENDERED);
    for (const amend of harness.amend ?? []) report = await amend(report, engine);
    return report;
  } finally {
    clearInterval(ticker);
    clearTimeout(deadline);
    signal?.removeEventListener('abort', interrupt);
    network.stop();
    await browser?.close();
  }
}
