// From a reason to a verdict.

import { finalUrlOf, type Outcome } from '../../model/outcome.ts';
import { hasTrait, type Reason, verdictOf } from '../../model/reasons.ts';
import { matcher, subjectOf } from '../../model/settings/patterns.ts';
import type { Rule } from '../../model/settings/schema.ts';
import type { Note, Policy, Verdict } from '../../model/vocabulary.ts';
import { chainCause, landsOnHome } from './chain.ts';
import { isGone } from './status.ts';

export interface Judgement {
  verdict: Verdict;
  reason: Reason;
  evidence: string | undefined;
  notes: readonly Note[];
}

export function verdictUnder(policy: Policy, reason: Reason, status: number | null): Verdict {
  const usual = verdictOf(reason);
  if (policy === 'gone') return usual === 'broken' && !isGone(status) ? 'unverified' : usual;
  if (policy === 'visitor' || reason === 'rate-limited' || reason === 'awaiting-confirmation') return usual;
  const silentBlocker = reason === 'known-blocker' && status === null;
  return (status ?? 0) >= 400 || silentBlocker || hasTrait(reason, 'strict') ? 'broken' : usual;
}

export type Judge = (url: string, outcome: Outcome, internal: boolean) => Judgement;

/** The first rule that fits a link wins over the policy. */
export function createJudge(
  policy: Policy = 'visitor',
  rules: readonly Rule[] = [],
  fileOf?: (url: string) => string | undefined,
): Judge {
  const compiled = rules.map((rule) => ({ ...rule, covers: matcher([rule.url ?? '*']) }));
  return (url, outcome, internal) => {
    const chain = chainCause(url, outcome, internal);
    const { reason } = chain ?? outcome;
    const evidence = chain && outcome.seenInBrowser ? `${chain.evidence} A browser saw it.` : (chain ?? outcome).evidence;
    const { status } = outcome;
    const rule = compiled.find(
      (each) =>
        (each.reason ?? reason) === reason && (each.status ?? status) === status && each.covers(subjectOf(url, fileOf?.(url))),
    );
    const verdict = rule?.verdict ?? verdictUnder(policy, reason, status);
    const toHome = (reason === 'moved' || reason === 'redirected') && landsOnHome(url, finalUrlOf(url, outcome));
    return {
      verdict,
      reason,
      evidence: evidence ?? (verdict === 'ok' ? undefined : 'A rule in the settings gives it this verdict.'),
      notes: toHome ? [...outcome.notes, 'redirected-to-home'] : outcome.notes,
    };
  };
}
