import { Cron } from 'croner';
import { toMilliseconds } from '../../../model/settings/values.ts';
import { sha256 } from '../../store/ids.ts';
import { DAY, MINUTE } from '../../store/time.ts';

export interface Schedule {
  every: string | null;
  cron: string | null;
  timezone: string | null;
}

export const SHORTEST_INTERVAL = 3 * MINUTE;

const cronOf = (pattern: string, timezone: string | null): Cron => new Cron(pattern, { timezone: timezone ?? 'UTC' });

/** What is wrong with a cron expression, if anything. */
export function cronError(pattern: string, now: number): string | undefined {
  if (!/^(?:@\w+|[^\s:]+(?:\s+[^\s:]+){4})$/.test(pattern)) return 'takes five fields, such as "0 6 * * 1-5"';
  let times: number[];
  try {
    times = cronOf(pattern, null).nextRuns(100, new Date(now)).map(Number);
  } catch (error) {
    return `is not a cron expression (${(error as Error).message.replace(/^CronPattern: /, '')})`;
  }
  if (times.length === 0) return 'names a day that never comes';
  const tooClose = times.some((time, at) => at > 0 && time - (times[at - 1] as number) < SHORTEST_INTERVAL);
  return tooClose ? 'would run more often than every 3 minutes' : undefined;
}

/** For cron, the shortest of the coming gaps. */
export function intervalOf({ every, cron, timezone }: Schedule, now: number): number {
  if (!cron) return Math.round(toMilliseconds(every as string));
  const times = cronOf(cron, timezone).nextRuns(8, new Date(now)).map(Number);
  return Math.min(365 * DAY, ...times.slice(1).map((time, at) => time - (times[at] as number)));
}

/**
 * The next time after `now`, so that runs missed during downtime are not made up for. Each monitor has its own offset in the
 * interval, which spreads those created together. A time less than half an interval away is skipped.
 */
export function nextRunAfter(id: string, { every, cron, timezone }: Schedule, now: number): number | null {
  if (cron) return cronOf(cron, timezone).nextRun(new Date(now))?.getTime() ?? null;
  const interval = Math.round(toMilliseconds(every as string));
  const offset = Number.parseInt(sha256(id).slice(0, 12), 16) % interval;
  return Math.ceil((now + interval / 2 - offset) / interval) * interval + offset;
}
