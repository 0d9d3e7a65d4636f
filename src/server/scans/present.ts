// Turns the engine's report into a scan's. The engine's advice names flags, and a scan has none.
import type { NotChecked, Problem, Report, ReportLink } from '../../model/report.ts';

const MOST_PLACES = 20;
const MOST_SKIPPED = 1000;

const WATCH = 'A monitor has no such limit.';
const REMEDIES: Partial<Record<NotChecked['reason'], string>> = {
  'action-link': 'A scan never requests these. Open them yourself, if that is safe.',
  'carries-token': 'A scan never requests these. Open them yourself, if that is safe.',
  'unsafe-port': 'Serve them on a standard port.',
  'over-limit': WATCH,
  'request-budget': WATCH,
  'out-of-time': 'A monitor can be given more time.',
  'partly-read': 'It was too large or too slow to be read to its end.',
  'built-by-script': 'A monitor can read it in a browser.',
};
const NOT_PRIVATE = 'Only public addresses can be scanned without signing in.';

/** The engine names the address behind a private name, which would map the operator's network for a visitor. */
export function presentLink(link: ReportLink, anonymous: boolean): ReportLink {
  const hidden = anonymous && link.reason === 'private-address';
  return { ...link, foundOn: link.foundOn?.slice(0, MOST_PLACES), ...(hidden && { evidence: NOT_PRIVATE }) };
}

function presentGap(gap: NotChecked, anonymous: boolean): NotChecked {
  const remedy = anonymous && gap.reason === 'private-address' ? NOT_PRIVATE : REMEDIES[gap.reason];
  return { ...gap, remedy: remedy ?? gap.remedy };
}

function presentProblem(problem: Problem, start: ReportLink | undefined, anonymous: boolean): Problem {
  if (problem.kind === 'left-site' || problem.kind === 'blind') return problem;
  if (problem.kind === 'start-skipped' && !anonymous) return problem;
  return { ...problem, message: `The page could not be checked. ${start?.evidence ?? ''}`.trim() };
}

export function presentReport(report: Report, anonymous: boolean): Report {
  let skipped = 0;
  const links = report.links
    .filter(({ verdict }) => verdict !== 'skipped' || ++skipped <= MOST_SKIPPED)
    .map((link) => presentLink(link, anonymous));
  const start = links.find(({ url }) => url === report.start[0]);
  return {
    ...report,
    links,
    problem: report.problem && presentProblem(report.problem, start, anonymous),
    // Leaving the other pages unread is the point of a scan, and no gap in it.
    notChecked: report.notChecked.filter(({ reason }) => reason !== 'unread-pages').map((gap) => presentGap(gap, anonymous)),
  };
}
