import type { Report } from '../../model/report.ts';
import { counted } from '../../util/plain-text.ts';

/** Says what could verify the links that a run leaves blocked. `ways` are those that it has not tried. */
export function withAdvice(report: Report, ways: readonly (string | false)[]): Report {
  const blocked = report.links.filter(({ verdict, internal }) => verdict === 'blocked' && !internal).length;
  if (blocked === 0) return report;
  const choices = [...ways.filter(Boolean), `a person who opens ${blocked === 1 ? 'it' : 'them'}`].join(', or ');
  const notice = `${counted(blocked, 'blocked link to another site', 'blocked links to other sites')} could be verified by ${choices}.`;
  return { ...report, notices: [...report.notices, notice] };
}
