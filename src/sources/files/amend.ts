// What the report of a crawl leaves unsaid, or says wrongly, about local files.

import type { NotChecked, Report } from '../../model/report.ts';
import { counted } from '../../util/plain-text.ts';
import { hintsFor } from './hints.ts';
import type { LocalSite } from './local-site.ts';

const isPath = (address: string): boolean => !/^https?:\/\//.test(address);

/** A browser opens only what a server gives it. */
const withLocalRemedy = (gap: NotChecked): NotChecked =>
  gap.reason === 'built-by-script' && gap.examples?.some(isPath)
    ? { ...gap, remedy: 'Their links are written by script: serve the folder, and check that URL with --render auto.' }
    : gap;

export function amended(report: Report, site: LocalSite): Report {
  for (const link of report.links) {
    const target = link.reason === 'not-found' ? site.missing(link.url) : undefined;
    const real = target && site.realCaseOf(target);
    if (real) link.suggestions = [{ kind: 'letter-case', ...real }];
  }
  const unread = report.links.filter(({ reason, url }) => reason === 'local-failure' && isPath(url)).length;
  const message = `${counted(unread, 'file')} could not be read, so this run proves little.`;
  return {
    ...report,
    summary: { ...report.summary, complete: report.summary.complete && !unread },
    problem: unread && report.problem?.kind === 'blind' ? { kind: 'blind', message } : report.problem,
    notices: [...report.notices, ...hintsFor(site)],
    notChecked: report.notChecked.map(withLocalRemedy),
  };
}
