import type { NotChecked } from '../../../model/report.ts';
import { counted, grouped, oneLine } from '../../../util/plain-text.ts';
import type { RunReport } from '../pages/report.ts';

const LIMITS: [NotChecked['reason'], string][] = [
  ['out-of-time', 'the time limit'],
  ['request-budget', 'the limit on requests'],
  ['over-limit', 'the limit on links'],
  ['out-of-credits', 'the end of the credits'],
];

/** How a run went, in plain words. */
export function sentenceOf(
  { summary, notChecked, problem, loss, acceptance }: RunReport,
  { awaiting = 0, flapping = 0, leftOut = 0 } = {},
): string {
  const blocker = problem ?? loss;
  if (blocker) return blocker.message;
  const left = (reason: NotChecked['reason']): number => notChecked.find((entry) => entry.reason === reason)?.count ?? 0;
  const doubtful = summary.blocked + summary.unverified;
  const limit = LIMITS.find(([reason]) => left(reason) > 0);
  return [
    acceptance,
    `Checked ${counted(summary.checked, 'link')}, found ${summary.broken ? grouped(summary.broken) : 'none'} broken.`,
    awaiting > 0 && `${counted(awaiting, 'failure awaits', 'failures await')} confirmation.`,
    flapping > 0 && `${counted(flapping, 'link is', 'links are')} flapping.`,
    leftOut > 0 && `${counted(leftOut, 'broken link is', 'broken links are')} now left out.`,
    doubtful > 0 && `${grouped(doubtful)} could not be verified.`,
    limit && `Stopped at ${limit[1]} with ${grouped(left(limit[0]))} left.`,
    !limit && !summary.complete && 'Part of the site was not checked.',
  ]
    .filter(Boolean)
    .join(' ');
}

export const failureSentence = (cause: string): string => `The run failed. ${oneLine(cause).slice(0, 500)}`;
