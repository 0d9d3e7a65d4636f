// Runs a check for the command and the library: wires the engine to the local files and sources that the settings name.
import { type CrawlOptions, crawlSite } from '../engine/crawl-site.ts';
import type { Source } from '../engine/probe/context.ts';
import { githubTokenOf } from '../engine/probe/github-token.ts';
import { reportInWords } from '../model/messages.ts';
import type { Progress, Report, ReportLink } from '../model/report.ts';
import { parseSettings } from '../model/settings/parse.ts';
import type { Settings } from '../model/settings/schema.ts';
import { webUrl } from '../model/settings/values.ts';
import { tally } from '../model/summary.ts';
import { baseOf, baseUrlAdvisor, previewAddresses } from '../sources/files/base-url.ts';
import type { Targets } from '../sources/files/classify-targets.ts';
import type { LocalCheck } from '../sources/files/local-check.ts';
import { resolveTargets } from '../sources/files/targets.ts';
import type { Origins } from '../sources/origins/origins.ts';
import { withBrowser } from '../sources/with-browser.ts';
import { pathInRepository } from '../util/folders.ts';
import { readPipe, readText } from '../util/read-text.ts';
import { UsageError } from '../util/usage-error.ts';
import { readCaFile } from './config/ca-file.ts';

export interface CheckOptions extends Omit<Settings, 'targets'> {
  /** Stops the run. The promise still resolves, with what was found so far. */
  signal?: AbortSignal;
  /** Called as each link settles. Its places and counts are those known at that moment; the report's are final. */
  onLink?: (link: ReportLink) => void;
  /** Called a few times a second, and once at the end. */
  onProgress?: (progress: Progress) => void;
  /** Called with a sentence for each request, hop and signal behind a link's verdict. */
  onTrace?: (event: { url: string; line: string }) => void;
}

/** Options that only the command can set. */
export interface CommandOptions {
  trustStart?: boolean;
  verifier?: Source;
  testsRedirects?: boolean;
  /** Hands `fix` what it needs to edit files. */
  onOpened?: (parts: { files?: LocalCheck; origins?: Origins }) => void;
  /** Called before any request. It may throw to refuse the targets. */
  onTargets?: (targets: Targets) => void;
}

const LIST_FILE = /^(?!https?:).*\.(?:[ct]sv|txt|xml)$/i;
const FILES_NOT_RENDERED = 'Local files are not rendered: serve the folder, and check its URL with --render.';

export function archiveOf({ archive, offline }: Settings): boolean | string {
  if (!archive || offline) return false;
  const mirror = process.env.LINKPROOF_ARCHIVE_URL?.trim();
  if (mirror && !webUrl.safeParse(mirror).success)
    throw new UsageError('LINKPROOF_ARCHIVE_URL takes a URL that starts with http:// or https://.');
  return mirror || true;
}

async function readPages(path: string): Promise<string[]> {
  const { parsePagesFile } = await import('./config/pages-file.ts');
  return path === '-'
    ? parsePagesFile(await readPipe(path), 'Standard input')
    : parsePagesFile(await readText(path, 'the pages file', 50), path);
}

/** For a list of changed files of which none is left. */
const emptyReport = (notices: readonly string[]): Report => ({
  version: 1,
  start: [],
  site: [],
  startedAt: new Date().toISOString(),
  summary: { pages: 0, ...tally([]), complete: true, seconds: 0, requests: 0 },
  workingFolder: pathInRepository(process.cwd()),
  notices: [...notices, 'There was no file to check.'],
  links: [],
  notChecked: [],
});

export async function checkTargets(
  targets: readonly string[],
  options: CheckOptions,
  command: CommandOptions = {},
): Promise<Report> {
  const { signal, onLink, onProgress, onTrace, ...given } = options;
  const settings = parseSettings(given);
  const { pagesFrom, caFile, baseline, baseUrl, offline } = settings;
  const resolved = await resolveTargets(targets, settings.skipMissing);
  command.onTargets?.(resolved);
  const { paths, urls, piped } = resolved;
  if (offline && urls.length)
    throw new UsageError('--offline is for folders and files: a URL cannot be checked without a request.');
  if (settings.resume && !settings.cache) throw new UsageError('--resume needs --cache, with the file of the check to continue.');
  if (settings.acceptChanged?.length && !settings.cache)
    throw new UsageError('--accept-changed needs --cache, which is where the cited pages are remembered.');
  const listed = pagesFrom ? await readPages(pagesFrom) : [];
  const authorities = caFile ? await readCaFile(caFile) : undefined;
  const earlier = baseline ? await (await import('../report/baseline-file.ts')).readBaseline(baseline) : undefined;
  const hasFiles = paths.length > 0 || piped !== undefined;
  const files = hasFiles ? await (await import('../sources/files/local-check.ts')).localCheck(resolved, settings) : undefined;
  const starts = [...urls, ...(files?.starts ?? [])];
  const compared = async (report: Report): Promise<Report> => {
    if (!earlier || !baseline) return report;
    const { relocated } = await import('../report/baseline-location.ts');
    return (await import('../report/baseline.ts')).applyBaseline(report, relocated(earlier, baseline, report), settings);
  };
  if (!starts.length && settings.skipMissing) return compared(emptyReport(resolved.notices));
  const origins = settings.sources
    ? await (await import('../sources/origins/origins.ts')).openOrigins(settings.sources, paths, settings)
    : undefined;
  command.onOpened?.({ files, origins });
  const cache =
    settings.cache && !offline
      ? await (await import('../sources/cache/cache.ts')).openCache(settings.cache, targets, settings, earlier?.links)
      : undefined;

  const base = baseUrl && baseOf(baseUrl);
  const previewed = base && !files ? previewAddresses(base) : undefined;
  const addresses = files?.addresses ?? previewed;
  const advisor = baseUrlAdvisor(base, addresses?.rewrite, files?.local.fileOf);
  const emptyLists: string[] = [];
  const crawlOptions: CrawlOptions = {
    signal,
    onLink,
    onProgress,
    onTrace,
    policy: { trustStart: command.trustStart, authorities, githubToken: githubTokenOf('user') },
    local: files?.local,
    addresses,
    fingerprints: cache && 'for-sources',
    memory: cache && { store: cache.store },
    suggest: { archive: archiveOf(settings), testsRedirects: command.testsRedirects, obeysRobots: settings.robots },
    onPage: (page) => {
      previewed?.onPage(page);
      advisor.onPage(page);
      cache?.titles.onPage(page);
      if (page.facts.type === 'page' && !page.facts.references.length && LIST_FILE.test(page.label)) emptyLists.push(page.label);
    },
  };
  const sources = [cache?.source, command.verifier, files?.source, cache?.comparer].filter((source) => source !== undefined);
  const crawled = await withBrowser(settings, (browser) =>
    crawlSite(
      starts,
      { ...settings, page: [...(settings.page ?? []), ...listed] },
      { ...crawlOptions, sources: [...browser, ...sources] },
    ),
  );

  cache?.titles.suggestMoves(crawled);
  const report = reportInWords(files?.amend(crawled) ?? crawled, 'command');
  const isAllIgnored = settings.skipMissing && !urls.length && report.problem?.kind === 'nothing-checked';
  if (isAllIgnored) Object.assign(report, { problem: undefined, start: [], summary: { ...report.summary, complete: true } });
  report.notices.push(...resolved.notices, ...(files?.hints() ?? []));
  if (emptyLists[0])
    report.notices.push(`${emptyLists[0]} holds no web address. If it lists paths, name the site and pass it with --pages-from.`);
  if (files && settings.render) report.notices.push(FILES_NOT_RENDERED);
  report.notices.push(
    ...((await cache?.close(crawled)) ?? []),
    ...advisor.notices([...starts, ...report.site], settings.exactHost),
  );
  report.notices.push(...((await origins?.addTo(report)) ?? []));
  if (files) report.workingFolder = pathInRepository(process.cwd());
  return compared(report);
}
