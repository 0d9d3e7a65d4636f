// Why a run could not do its job. Such a run is never a clean one.

import type { NotChecked, Problem, ReportLink } from '../../model/report.ts';
import type { Reason } from '../../model/vocabulary.ts';
import { counted } from '../../util/plain-text.ts';

const BLIND_SHARE = 1 / 5;

/** What lets the checker in. */
function wayIn(reason: Reason): string {
  if (reason === 'challenge')
    return "Let the Linkproof user agent past the bot check, send the site's bypass header with -H, or try --second-opinion.";
  if (reason === 'forbidden' || reason === 'sign-in-page')
    return "Sign in with --basic-auth or -H 'Cookie: …', or let the Linkproof user agent in.";
  if (reason === 'rate-limited') return 'Slow down with --rate, or exempt the checker from the limit.';
  if (reason === 'local-failure' || reason === 'dns-failure') return "Check this machine's connection, DNS and proxy.";
  return 'Check that the site is up, or give it more time with --timeout.';
}

/** A start page that is broken is a finding, and no problem of the run's. */
export function startProblem(start: ReportLink, leftSite: boolean, address: string | undefined): Problem | undefined {
  const { verdict, reason, evidence, finalUrl } = start;
  if (reason === 'sign-in-page')
    return { kind: 'left-site', message: `The start page leads to a sign-in page, ${finalUrl}. ${wayIn(reason)}` };
  if (leftSite && verdict !== 'broken') {
    return {
      kind: 'left-site',
      message: `The start page leads to another site, ${finalUrl}. Check that address if it is the one you mean.`,
    };
  }
  if (verdict === 'blocked')
    return { kind: 'start-blocked', message: `The start page was blocked. ${evidence} ${wayIn(reason)}` };
  if (verdict === 'unverified')
    return { kind: 'start-unanswered', message: `The start page could not be verified. ${evidence} ${wayIn(reason)}` };
  if (verdict !== 'skipped') return undefined;
  return {
    kind: 'start-skipped',
    message: `The start page was not checked. ${evidence}${address ? ` Allow it with --allow-network ${address}.` : ''}`,
  };
}

export function siteDown(omitted: readonly NotChecked[]): Problem | undefined {
  const left = omitted.find(({ reason }) => reason === 'site-down')?.count;
  if (!left) return undefined;
  const message = `The site stopped answering during the run, so ${counted(left, 'link')} could not be checked. Run it again when it is back.`;
  return { kind: 'site-down', message };
}

/** `unseen` holds the reason of each own page that ended blocked or unverified. */
export function blindness(unseen: readonly Reason[], ownPages: number): Problem | undefined {
  if (unseen.length <= ownPages * BLIND_SHARE) return undefined;
  const tally = new Map<Reason, number>();
  for (const reason of unseen) tally.set(reason, (tally.get(reason) ?? 0) + 1);
  const [[reason]] = [...tally].sort((a, b) => b[1] - a[1]) as [[Reason, number]];
  const share = `${unseen.length} of the site's ${counted(ownPages, 'page')}`;
  return { kind: 'blind', message: `${share} could not be seen (${reason}), so this run proves little. ${wayIn(reason)}` };
}
