// A check as the command and the library make it: with the local files that its settings name.
import { type CheckOptions, type Harness, runCheck } from './check.ts';
import type { Report } from './report/types.ts';
import { readText } from './settings/json-file.ts';
import { parsePagesFile } from './settings/pages-file.ts';
import { parseSettings } from './settings/parse.ts';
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

export async function checkTargets(targets: readonly string[], options: CheckOptions, harness: Harness): Promise<Report> {
  const { signal, onLink, onProgress, onTrace, ...given } = options;
  const settings = parseSettings(given);
  const { pagesFrom, caFile, baseline } = settings;
  if (settings.offline) throw new UsageError('--offline is for folders and files: a URL cannot be checked without a request.');
  const listed = pagesFrom ? parsePagesFile(await readText(pagesFrom, 'the pages file', 50), pagesFrom) : [];
  const authorities = caFile ? await readAuthorities(caFile) : undefined;
  const baselines = baseline ? await import('./report/baseline.ts') : undefined;
  const before = baseline ? await baselines?.readBaseline(baseline) : undefined;

  const page = [...(settings.page ?? []), ...listed];
  const report = await runCheck(targets, { ...settings, page, signal, onLink, onProgress, onTrace }, { ...harness, authorities });
  return baselines && before ? baselines.applyBaseline(report, before) : report;
}
