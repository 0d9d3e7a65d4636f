// Why a run could not do its job. Such a run never passes.
import type { Message } from '../../model/messages.ts';
import type { Reason } from '../../model/reasons.ts';
import type { NotChecked, Problem, ReportLink } from '../../model/report.ts';
import { groupBy } from '../../util/group-by.ts';

const MOST_UNSEEN_SHARE = 1 / 5;

/** A broken start page is reported as a broken link, not as a problem. */
export function startProblem(start: ReportLink, leftSite: boolean, address: string | undefined): Problem<Message> | undefined {
  const { verdict, reason, evidence = '', finalUrl: url } = start;
  if (reason === 'sign-in-page') return { kind: 'left-site', message: { code: 'start-signs-in', url } };
  if (leftSite && verdict !== 'broken') return { kind: 'left-site', message: { code: 'start-leaves-site', url } };
  if (verdict === 'blocked') return { kind: 'start-blocked', message: { code: 'start-blocked', reason, evidence } };
  if (verdict === 'unverified') return { kind: 'start-unanswered', message: { code: 'start-unanswered', reason, evidence } };
  return verdict === 'skipped' ? { kind: 'start-skipped', message: { code: 'start-skipped', evidence, address } } : undefined;
}

export function siteDown(omitted: readonly NotChecked<Message>[]): Problem<Message> | undefined {
  const links = omitted.find(({ reason }) => reason === 'site-down')?.count;
  return links ? { kind: 'site-down', message: { code: 'site-down', links } } : undefined;
}

/** `unseen` holds the reason of each own page that ended blocked or unverified. */
export function unseenPagesProblem(unseen: readonly Reason[], pages: number): Problem<Message> | undefined {
  if (unseen.length <= pages * MOST_UNSEEN_SHARE) return undefined;
  const [[reason]] = [...groupBy(unseen, (each) => each)].sort((a, b) => b[1].length - a[1].length) as [[Reason, Reason[]]];
  return { kind: 'blind', message: { code: 'blind', unseen: unseen.length, pages, reason } };
}
