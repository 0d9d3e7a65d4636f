import type { Place, Report } from '../model/report.ts';
import { type Cell, csvChunks } from './csv.ts';
import { type Finding, findingsOf } from './findings.ts';
import type { View } from './view.ts';
import { dayOf, describeNotChecked, warningsOf } from './wording.ts';

// biome-ignore format: one row reads best
const COLUMNS = ['result', 'reason', 'status', 'url', 'page', 'line', 'column', 'kind', 'text', 'evidence', 'suggestion', 'finalUrl', 'scope', 'change', 'since'] as const;
type Row = { [Column in (typeof COLUMNS)[number]]?: Cell | undefined };

function placeRow({ topic, reason, url, link, evidence, suggestions, change }: Finding, place?: Place): Row {
  return {
    ...place,
    result: topic,
    reason,
    status: link.status,
    url,
    evidence,
    suggestion: suggestions.map((one) => one.url).join(' '),
    finalUrl: link.finalUrl,
    scope: link.internal ? 'internal' : 'external',
    change: change && place ? (place.since ? 'still' : 'new') : change,
    since: place?.since && dayOf(place.since),
  };
}

function* rowsOf(report: Report, view: View): Iterable<Row> {
  for (const evidence of warningsOf(report, view.failOn)) yield { result: 'problem', reason: report.problem?.kind, evidence };
  for (const finding of findingsOf(report, ['ok', 'skipped'])) {
    if (finding.topic === 'ok' || !finding.places.length) yield placeRow(finding);
    else for (const place of finding.places) yield placeRow(finding, place);
  }
  for (const { url, page, since } of report.fixed ?? []) yield { result: 'fixed', url, page, since: dayOf(since) };
  for (const { url, page, since } of report.carried ?? []) yield { result: 'not-settled', url, page, since: dayOf(since) };
  for (const gap of report.notChecked) {
    yield { result: 'not-checked', reason: gap.reason, url: gap.examples?.[0], evidence: describeNotChecked(gap) };
  }
  for (const evidence of report.notices) yield { result: 'notice', evidence };
}

function* tableOf(report: Report, view: View): Iterable<readonly Cell[]> {
  yield COLUMNS;
  for (const row of rowsOf(report, view)) yield COLUMNS.map((column) => row[column] ?? null);
}

export const render = (report: Report, view: View): Iterable<string> => csvChunks(tableOf(report, view));
