// How long an answer is valid, which requests can use it, and how answers join into a chain. Pure.

import { chainCause } from '../../../engine/verdict/chain.ts';
import { isFollowed } from '../../../engine/verdict/kinds.ts';
import { EMPTY_LIST, type Outcome } from '../../../model/outcome.ts';
import { verdictOf } from '../../../model/reasons.ts';
import type { Kind } from '../../../model/vocabulary.ts';
import { isInDoubt } from '../../../sources/common/links.ts';
import { isShareable, type Question } from '../../../sources/verifier/question.ts';
import { idOf } from '../../store/ids.ts';
import type { ChainSegment, HistoryEntry, VerifierAnswerRow } from '../../store/schema/verifier.ts';
import { DAY, HOUR, MINUTE } from '../../store/time.ts';

/** The longest that an answer is kept in use. Each asker has a limit of its own besides. */
export const LIFETIME = { works: 3 * DAY, unsteady: HOUR, fails: 5 * MINUTE };
const HISTORY_KEPT = 20;

/** Links, frames and canonical addresses are requested alike. */
export const requestedAs = (kind: Kind): Kind => (isFollowed(kind) ? 'link' : kind);

/** Workspaces share no answer, since a quick or a stale one would tell that another had asked. */
export const answerId = (region: string, workspaceId: string, network: readonly string[], kind: Kind, url: string): string =>
  idOf(region, workspaceId, network.toSorted().join(), requestedAs(kind), url);

export const hostId = (region: string, host: string): string => idOf(region, host);

/** Kept apart by `trusted`, so that a private host's backoff is not revealed to workspaces that may not reach it. */
export const backoffId = ({ region, host, trusted }: VerifierAnswerRow): string => idOf(region, host, String(trusted));

export function lifetimeOf({ reason, doubtful, notes, redirects }: Outcome): number {
  if (reason !== 'ok') return LIFETIME.fails;
  const temporary = redirects.some(({ status }) => status !== 301 && status !== 308);
  return doubtful || notes.length > 0 || temporary ? LIFETIME.unsteady : LIFETIME.works;
}

export interface AnswerRequirements {
  /** Only a request that began at this time or later will do. */
  since: number;
  browser: boolean;
}

export function isUsable(segment: ChainSegment, checkedAt: number, { since, browser }: AnswerRequirements, now: number): boolean {
  if (browser && isInDoubt(segment.outcome) && !segment.hadBrowser) return false;
  return checkedAt >= since && now - checkedAt < lifetimeOf(segment.outcome);
}

export function withHistoryEntry(history: HistoryEntry[], { reason, status, redirects }: Outcome, at: number): HistoryEntry[] {
  const entry = { at, reason, status: status ?? redirects.at(-1)?.status ?? null };
  const [latest] = history;
  return latest?.reason === reason && latest.status === entry.status ? history : [entry, ...history].slice(0, HISTORY_KEPT);
}

/** A chain so far, and what its last target gave. */
export function joinSegments(before: Outcome | undefined, next: Outcome): Outcome {
  if (!before) return next;
  const redirects = [...before.redirects, ...next.redirects];
  return { ...next, redirects, dropsFragment: before.dropsFragment || next.dropsFragment, cached: before.cached && next.cached };
}

/** Working, redirecting or broken, by a chain that may be shared. Only that costs a credit. */
export function isChargeable({ url, kind }: Question, outcome: Outcome): boolean {
  const { reason } = chainCause(url, outcome, false) ?? outcome;
  return ['ok', 'redirect', 'broken'].includes(verdictOf(reason)) && outcome.redirects.every(({ to }) => isShareable(to, kind));
}

/** The outcome of a redirect's target that is left for a request of its own. */
export const NOT_FOLLOWED: Outcome = { reason: 'ok', status: null, method: 'GET', redirects: EMPTY_LIST, notes: EMPTY_LIST };
