// Corrects a crawl's report for local files, and adds letter-case suggestions.

import type { Message } from '../../model/messages.ts';
import type { NotChecked, Report } from '../../model/report.ts';
import type { LocalSite } from './local-site.ts';

const isPath = (address: string): boolean => !/^https?:\/\//.test(address);

/** --render needs a server, so the usual remedy does not apply to files. */
const withLocalRemedy = (gap: NotChecked<Message>): NotChecked<Message> =>
  gap.reason === 'built-by-script' && gap.examples?.some(isPath) ? { ...gap, remedy: { code: 'serve-files-to-render' } } : gap;

export function amendReport(report: Report<Message>, site: LocalSite): Report<Message> {
  for (const link of report.links) {
    const target = link.reason === 'not-found' ? site.missing(link.url) : undefined;
    const real = target && site.realCaseOf(target);
    if (real) link.suggestions = [{ kind: 'letter-case', ...real }];
  }
  const unread = report.links.filter(({ reason, url }) => reason === 'local-failure' && isPath(url)).length;
  const message: Message = { code: 'files-unreadable', files: unread };
  return {
    ...report,
    summary: { ...report.summary, complete: report.summary.complete && !unread },
    problem: unread && report.problem?.kind === 'blind' ? { kind: 'blind', message } : report.problem,
    notChecked: report.notChecked.map(withLocalRemedy),
  };
}
