// A check as the command and the library make it: with the local files that its settings name.
import { type CheckOptions, type Harness, runCheck } from './check.ts';
import { baseOf, mismatch, preview } from './files/base-url.ts';
import { sortTargets } from './files/sort-targets.ts';
import type { Report } from './report/types.ts';
import { readText } from './settings/json-file.ts';
import { parsePagesFile } from './settings/pages-file.ts';
import { parseSettings } from './settings/parse.ts';
import type { Settings } from './settings/schema.ts';
import { webUrl } from './settings/values.ts';
import { suggesting } from './suggest/suggest.ts';
import { UsageError } from './usage-error.ts';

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
  const baselines = baseline ? await import('./report/baseline.ts') : undefined;
  const before = baseline ? await baselines?.readBaseline(baseline) : undefined;

  const local = paths.length ? (await import('./files/harness.ts')).localCheck(paths, settings) : undefined;
  const base = baseUrl && baseOf(baseUrl);
  const own = local?.harness ?? (base ? preview(base) : {});
  const whole = combined([
    cache && !settings.offline ? await (await import('./cache/cache.ts')).caching(cache, settings, before?.links) : undefined,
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
