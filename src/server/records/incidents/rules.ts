// When an incident opens and resolves, and what is worth a message. Pure.
import type { AlertEvent } from '../../store/schema/alerts.ts';
import type { Group, MonitorStatus } from '../../store/schema/enums.ts';
import type { Trouble } from '../../store/schema/monitors.ts';

/** A site that is restarting looks like this, so these wait for a second run. */
const MAY_PASS: readonly Trouble['kind'][] = [
  'start-unanswered',
  'blind',
  'site-down',
  'holding-page',
  'pages-lost',
  'network-down',
];

export function nextTrouble(
  before: Trouble | null,
  problem: Pick<Trouble, 'kind' | 'message'> | undefined,
  now: number,
): Trouble | null {
  if (!problem) return null;
  const confirmed = before !== null || !MAY_PASS.includes(problem.kind);
  // The wait before a smaller site is accepted counts from the loss itself.
  const since = before && (problem.kind !== 'pages-lost' || before.kind === problem.kind) ? before.since : now;
  return { ...problem, since, confirmed, announced: before?.announced ?? false };
}

/** A monitor as it stands after a change. */
export interface Situation {
  hasRun: boolean;
  summarized: boolean;
  hasIncident: boolean;
  trouble: Trouble | null;
  /** An alert said that it could not be checked, and now it can. */
  troubleEnded: boolean;
  /** Its open findings. */
  counts: Record<Group, number>;
  /** The broken links that no alert has named yet, and how many of those are on a domain that is gone. */
  newlyBroken: number;
  newlyGone: number;
  recovered: number;
}

export function statusOf({ hasRun, trouble, counts }: Situation): MonitorStatus {
  if (trouble) return 'cannot-check';
  if (counts.broken > 0) return 'broken';
  if (counts.awaiting > 0) return 'likely-broken';
  return hasRun ? 'ok' : 'new';
}

function linkEventOf({ newlyBroken, newlyGone, recovered }: Situation): AlertEvent | undefined {
  if (newlyBroken > 0) return newlyGone === newlyBroken ? 'domain.gone' : 'link.broke';
  return recovered > 0 ? 'link.recovered' : undefined;
}

/** The one message that the change calls for, if any. */
export function eventOf(situation: Situation): AlertEvent | undefined {
  const { hasRun, summarized, hasIncident, trouble, counts } = situation;
  const isDown = counts.broken > 0 || trouble?.confirmed === true;
  if (!hasIncident) {
    if (isDown) return 'incident.opened';
    // The first summary waits for pending confirmations, so that it stays the only message of the first run.
    return hasRun && !summarized && counts.awaiting === 0 && !trouble ? 'monitor.summary' : undefined;
  }
  // Trouble that awaits its second run opens no incident, and resolves none either.
  if (!isDown && !trouble) return 'incident.resolved';
  if (trouble?.confirmed && !trouble.announced) return 'monitor.trouble';
  return linkEventOf(situation) ?? (situation.troubleEnded ? 'monitor.recovered' : undefined);
}

/** Programs that follow the link watch hear of its links also when these open or resolve an incident. */
export const linkEventBeside = (event: AlertEvent, situation: Situation): AlertEvent | undefined =>
  event === 'incident.opened' || event === 'incident.resolved' ? linkEventOf(situation) : undefined;
