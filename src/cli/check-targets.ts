// A check as the command and the library make it: with the local files that its settings name.
import { type CheckOptions, type Harness, runCheck } from '../engine/run.ts';
import { suggesting } from '../engine/suggest/suggest.ts';
import type { Report } from '../model/report.ts';
import { parseSettings } from '../model/settings/parse.ts';
import type { Settings } from '../model/settings/schema.ts';
import { webUrl } from '../model/settings/values.ts';
import { baseOf, mismatch, preview } from '../sources/files/base-url.ts';
import { sortTargets } from '../sources/files/sort-targets.ts';
import { readText } from '../util/read-text.ts';
import { UsageError } from '../util/usage-error.ts';
import { parsePagesFile } from './config/pages-file.ts';

async function readAuthorities(path: string): Promise<string> {
  const { X509Certificate } = await import('node:crypto');
  const blocks =
    (await readText(path, 'the CA file', 10)).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  if (!blocks.length) throw new UsageError(`${path} holds no certificate in PEM form (-----BEGIN CERTIFICATE-----).`);
  return blocks
    .map((block, index) => {
      try {
        return new X509Certificate(Buffer.from(block.replace(/-----[A-Z ]+-----/g, ''), 'base64')).toString();
      } catch {
        throw new UsageError(`Certificate ${index + 1} in ${path} is damaged.`);
      }
    })
    .join('');
}

/** The parts' layers, rewrites and last steps, in their order. A later part's layers lie outside an earlier one's. */
function combined(parts: readonly (Harness | undefined)[]): Harness {
  const rewrites = parts.flatMap((part) => part?.rewrite ?? []);
  return {
    ...Object.assign({}, ...parts),
    layers: parts.flatMap((part) => part?.layers ?? []),
    amend: parts.flatMap((part) => part?.amend ?? []),
    rewrite: rewrites.length > 1 ? (url) => rewrites.reduce((last, rewrite) => rewrite(last), url) : rewrites[0],
  };
}

function archiveOf({ archive, offline }: Settings): boolean | string {
  if (!archive || offline) return false;
  const mirror = process.env.LINKPROOF_ARCHIVE_URL?.trim();
  if (mirror && !webUrl.safeParse(mirror).success)
    throw new UsageError('LINKPROOF_ARCHIVE_URL takes a URL that starts with http:// or https://.');
  return mirror || true;
}

export async function checkTargets(targets: readonly string[], options: CheckOptions, harness: Harness): Promise<Report> {
  const { signal, onLink, onProgress, onTrace, ...given } = options;
  const settings = parseSettings(given);
  const { pagesFrom, caFile, baseline, baseUrl, cache } = settings;
  const { paths, urls } = sortTargets(targets);
  if (settings.offline && urls.length)
    throw new UsageError('--offline is for folders and files: a URL cannot be checked without a request.');
  const listed = pagesFrom ? parsePagesFile(await readText(pagesFrom, 'the pages file', 50), pagesFrom) : [];
  const authorities = caFile ? await readAuthorities(caFile) : undefined;
  const baselines = baseline ? await import('../report/baseline.ts') : undefined;
  const before = baseline ? await baselines?.readBaseline(baseline) : undefined;

  const local = paths.length ? (await import('../sources/files/harness.ts')).localCheck(paths, settings) : undefined;
  const base = baseUrl && baseOf(baseUrl);
  const own = local?.harness ?? (base ? preview(base) : {});
  const whole = combined([
    cache && !settings.offline
      ? await (await import('../sources/cache/cache.ts')).caching(cache, settings, before?.links)
      : undefined,
    { ...harness, authorities },
    own,
    mismatch(own, base),
    { amend: [suggesting({ archive: archiveOf(settings), local })] },
  ]);
  const page = [...(settings.page ?? []), ...listed];
  const starts = [...urls, ...(local?.starts ?? [])];
  const report = await runCheck(starts, { ...settings, page, signal, onLink, onProgress, onTrace }, whole);
  return baselines && before ? baselines.applyBaseline(report, before, settings) : report;
}
