import { setTimeout as sleep } from 'node:timers/promises';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const iso = (time: number): string => new Date(time).toISOString();
export const isoOrNull = (time: number | null): string | null => (time === null ? null : iso(time));

/** Waits, and resolves to false as soon as `until` fires. */
export const sleepUnlessAborted = (ms: number, until: AbortSignal): Promise<boolean> =>
  sleep(ms, true, { signal: until }).catch(() => false);
