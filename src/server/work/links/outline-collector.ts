// Collects what a crawl's pages look like, which the report does not say.

import type { PageEvent } from '../../../engine/crawl/events.ts';
import type { Placeholder } from '../../../engine/extract/placeholder.ts';
import { signatureOf, summaryOf } from '../../records/pages/page-summary.ts';
import type { RunReport } from '../../records/pages/report.ts';
import type { PageSummary } from '../../store/schema/monitors.ts';

export function collectOutline(): { onPage(page: PageEvent): void; result(): Pick<RunReport, 'placeholders' | 'outline'> } {
  const signatures = new Map<string, string>();
  const placeholders: Record<string, Placeholder> = {};
  let start: PageSummary | undefined;
  return {
    onPage({ label, internal, isStart, facts }) {
      if (facts.type !== 'page' || !internal) return;
      if (isStart) start ??= summaryOf(facts);
      signatures.set(label, signatureOf(facts));
      if (facts.placeholder) placeholders[label] = facts.placeholder;
      else delete placeholders[label];
    },
    result() {
      const groups = new Map<string, number>();
      let commonest = { signature: '', pages: 0 };
      for (const signature of signatures.values()) {
        const pages = (groups.get(signature) ?? 0) + 1;
        groups.set(signature, pages);
        if (pages > commonest.pages) commonest = { signature, pages };
      }
      return { placeholders, outline: { start, pages: signatures.size, distinct: groups.size, commonest } };
    },
  };
}
