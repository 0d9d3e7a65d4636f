// Notes what a crawl's pages look like, which the report does not say.

import type { Prober } from '../../engine/probe/job.ts';
import type { Engine } from '../../engine/run.ts';
import { finalUrlOf } from '../../model/outcome.ts';
import type { Report } from '../../model/report.ts';
import { type PageSummary, type Placeholder, pageOf, placeholderOf, signatureOf, summaryOf } from './page-summary.ts';
import type { RunReport } from './report.ts';

export function outlining(): { layer(next: Prober, engine: Engine): Prober; amend(report: Report): RunReport } {
  const signatures = new Map<string, string>();
  const placeholders: Record<string, Placeholder> = {};
  let start: PageSummary | undefined;
  return {
    layer:
      (next, { rules, mask }) =>
      async (job) => {
        const probed = await next(job);
        const { document, outcome } = probed;
        const finalUrl = finalUrlOf(job.url, outcome);
        // A guess is a control request, which may have met the site during an outage.
        if (job.isGuess || document?.type !== 'page' || !(job.isStart || rules.scope.has(finalUrl))) return probed;
        const page = pageOf(document);
        const url = mask(finalUrl);
        if (job.isStart) start ??= summaryOf(page);
        signatures.set(url, signatureOf(page));
        const placeholder = placeholderOf(page) ?? (document.builtByScript ? 'script' : undefined);
        if (placeholder) placeholders[url] = placeholder;
        else delete placeholders[url];
        return probed;
      },
    amend(report) {
      const groups = new Map<string, number>();
      let commonest = { signature: '', pages: 0 };
      for (const signature of signatures.values()) {
        const pages = (groups.get(signature) ?? 0) + 1;
        groups.set(signature, pages);
        if (pages > commonest.pages) commonest = { signature, pages };
      }
      return { ...report, placeholders, outline: { start, pages: signatures.size, distinct: groups.size, commonest } };
    },
  };
}
