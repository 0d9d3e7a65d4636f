// What one more check of a link does to its finding. Pure.

import { hasTrait, verdictOf } from '../../../model/reasons.ts';
import type { Settings } from '../../../model/settings/schema.ts';
import type { Closing, FindingState, Group } from '../../store/schema/enums.ts';
import type { FindingRow, Observed, ReferenceRow } from '../../store/schema/findings.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import { DAY } from '../../store/time.ts';
import { type RunLink, works } from '../pages/report.ts';
import { brokenOnlyFrom } from '../regions/majority.ts';
import { isConfirmed } from './confirmation.ts';

export interface Check {
  now: number;
  confirmAfterMs: number;
  /** Whether the own site's dropped connections are failures. */
  dropsCount: boolean;
  /** The time between the monitor's runs. */
  intervalMs: number;
}

const LONG_ENOUGH = 7 * DAY;

/** Broken or likely broken, and not closed. */
export const isFailing = (finding: FindingRow | undefined): boolean =>
  finding?.closedAt === null && (finding.group === 'broken' || finding.group === 'awaiting');

/** It works again, in most regions at least, or was removed from its pages. */
export const isFixed = (before: FindingRow, after: FindingRow): boolean =>
  isFailing(before) &&
  after.closedAs !== 'excluded' &&
  (after.closedAt !== null || after.group === 'noted' || isDisputed(fromJson(after.observed)));

/** It answers as it did, or with a failure, and passes only because a rule or the policy now says so. */
export const passesBySettings = (before: FindingRow, link: Observed): boolean =>
  works(link) &&
  link.reason !== 'ok' &&
  (verdictOf(link.reason) !== 'redirect' || (isFailing(before) && link.reason === before.reason));

/** A host that keeps asking for a pause gets no request. */
const wasRequested = ({ reason, status }: Observed): boolean => reason !== 'rate-limited' || status !== null;

export const isProbablyDead = ({ doubt, doubtSince, lastChecked }: FindingRow): boolean =>
  doubt !== null && hasTrait(doubt, 'silent') && lastChecked - (doubtSince as number) >= LONG_ENOUGH;

/** A masked secret or an invalid URL cannot be requested from here, and a note or a wiki's red link is about the page that holds the link. */
export const canRecheck = (finding: Pick<FindingRow, 'closedAt' | 'group' | 'url' | 'reason'>): boolean =>
  finding.closedAt === null &&
  finding.group !== 'noted' &&
  !finding.url.includes('***') &&
  !['invalid-url', 'unwritten-page'].includes(finding.reason);

export const dropsCountUnder = ({ policy, rules = [] }: Settings): boolean =>
  policy !== 'gone' && !rules.some(({ reason }) => reason === 'connection-lost');

function stateOf({ closedAt, ignoredReason, snoozedUntil }: FindingRow): FindingState {
  if (closedAt !== null) return 'closed';
  if (ignoredReason !== null) return 'ignored';
  return snoozedUntil === null ? 'open' : 'snoozed';
}

/** Every change to a finding goes through here, which keeps its state true. A snooze or an ignore outlasts a closing. */
export function changed(finding: FindingRow, fields: Partial<FindingRow>): FindingRow {
  const next = { ...finding, ...fields };
  return { ...next, state: stateOf(next) };
}

export const closed = (finding: FindingRow, closedAs: Closing, now: number, checkedAt = now): FindingRow =>
  changed(finding, {
    closedAt: now,
    closedAs,
    recheckAt: null,
    announced: 0,
    doubt: null,
    doubtSince: null,
    ...(closedAs === 'works' && { lastChecked: checkedAt, lastWorked: checkedAt }),
  });

/** Broken from some regions, but not from most. That is an answer, though its verdict is `unverified`. */
export const isDisputed = ({ verdict, regions }: Observed): boolean => verdict !== 'broken' && brokenOnlyFrom(regions).length > 0;

function groupOf(before: FindingRow, link: Observed): Group {
  if (link.verdict === 'broken') return isConfirmed(link, isFailing(before)) ? 'broken' : 'awaiting';
  return link.verdict === 'blocked' || link.verdict === 'unverified' ? link.verdict : 'noted';
}

function doubtOf(before: FindingRow, link: Observed, now: number): Pick<FindingRow, 'doubt' | 'doubtSince'> {
  const { reason, verdict } = link;
  // A verdict that the user's policy chose is no doubt.
  const unsure = (verdict === 'blocked' || verdict === 'unverified') && verdictOf(reason) === verdict;
  if (!unsure || isDisputed(link)) return { doubt: null, doubtSince: null };
  const goesOn =
    before.doubt !== null &&
    verdictOf(before.doubt) === verdict &&
    hasTrait(before.doubt, 'silent') === hasTrait(reason, 'silent');
  return { doubt: reason, doubtSince: goesOn ? before.doubtSince : now };
}

/** For a link that fails or has a note. `before` is closed when the finding is new. */
export function judged(before: FindingRow, link: RunLink, { now, confirmAfterMs, dropsCount }: Check): FindingRow {
  const { foundOn: _places, count: _count, pageCount: _pages, read: _read, change: _change, checkedAt = now, ...observed } = link;
  if (dropsCount && link.internal && link.reason === 'connection-lost' && link.verdict === 'unverified' && !isDisputed(link))
    observed.verdict = 'broken';
  const doubt = doubtOf(before, observed, now);
  const checked = { ...doubt, lastChecked: wasRequested(observed) ? checkedAt : before.lastChecked || now, recheckAt: null };

  // Silence or a wall is no sign that a broken link works again. Only a wall that lasts takes the old verdict's place.
  const wallLasts = observed.verdict === 'blocked' && now - (doubt.doubtSince ?? now) >= LONG_ENOUGH;
  if (isFailing(before) && before.group === 'broken' && doubt.doubt && !wallLasts) return changed(before, checked);

  // A failure on our own side is no second check, and neither is a request that was not made.
  if (isFailing(before) && (observed.reason === 'local-failure' || !wasRequested(observed)) && doubt.doubt) {
    return changed(before, { ...checked, recheckAt: canRecheck(before) ? now + confirmAfterMs : null });
  }

  const group = groupOf(before, observed);
  const fails = group === 'broken' || group === 'awaiting';
  const next = changed(before, {
    ...checked,
    observed: toJson(observed),
    reason: observed.reason,
    group,
    closedAt: null,
    closedAs: null,
    announced: fails ? before.announced : 0,
    firstSeen: before.closedAt !== null || (before.group === 'noted') !== (group === 'noted') ? now : before.firstSeen,
    lastWorked: group === 'noted' ? checkedAt : before.lastWorked,
  });
  // The regions may only seem to disagree: one had a bad moment, or the others answered from memory.
  const newlyDisputed = isDisputed(observed) && (before.closedAt !== null || !isDisputed(fromJson(before.observed)));
  return (group === 'awaiting' || newlyDisputed) && canRecheck(next) ? { ...next, recheckAt: now + confirmAfterMs } : next;
}

export interface Known {
  finding: FindingRow;
  /** Its open references. */
  refs: ReferenceRow[];
}
