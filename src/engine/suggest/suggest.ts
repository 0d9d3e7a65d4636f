// The last step of a crawl: what each faulty link should lead to.
import type { Message } from '../../model/messages.ts';
import type { Report, ReportLink } from '../../model/report.ts';
import type { SuggestInput } from './advise.ts';

export type { SuggestOptions } from './advise.ts';

const mayBeHelped = ({ verdict, reason, notes }: ReportLink): boolean =>
  verdict === 'broken' || reason === 'moved' || notes.includes('missing-fragment');

/** On a clean site it loads nothing. */
export async function withSuggestions(report: Report<Message>, input: SuggestInput): Promise<Report<Message>> {
  const faulty = report.links.filter(mayBeHelped);
  return faulty.length ? (await import('./advise.ts')).advise(report, faulty, input) : report;
}
