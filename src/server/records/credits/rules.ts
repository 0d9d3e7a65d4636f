// The arithmetic of credits. Pure.
import { planOf } from '../../../engine/crawl/plan.ts';
import type { Settings } from '../../../model/settings/schema.ts';
import type { BalanceRow, ReservationRow } from '../../store/schema/credits.ts';
import { iso } from '../../store/time.ts';

/** For a site that has not been crawled yet. */
const FIRST_GUESS = 100;

export const monthOf = (time: number): string => iso(time).slice(0, 7);

export function nextMonth(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}

export const balanceOf = ({ granted, charged, reserved }: BalanceRow): number => granted - charged - reserved;

/** The most that a run can cost. */
export function mostFor(settings: Settings): number {
  const { maxPages, maxExternal } = planOf(settings);
  return settings.external === false ? 0 : Math.min(maxPages, maxExternal);
}

export const estimateOf = (most: number, linksLastTime: number | undefined): number =>
  Math.min(most, linksLastTime ?? FIRST_GUESS);

type Holding = Pick<ReservationRow, 'most' | 'reserved' | 'used'>;

/** How many more links the run can be given. */
export function roomOf({ most, reserved, used }: Holding, balance: number): number {
  const within = reserved + Math.max(0, balance);
  return within >= most ? Number.POSITIVE_INFINITY : within - used;
}

/** What becomes of a reservation when `links` more are settled: how many of them it is given, and what it then holds. */
export function spend(holding: Holding, balance: number, links: number): Holding & { given: number } {
  const { most, reserved } = holding;
  const given = Math.min(links, roomOf(holding, balance));
  const used = Math.min(most, holding.used + given);
  // It grows by half at least, so that a large first run leaves a few entries in the ledger and not thousands.
  const grown = Math.min(most, reserved + Math.max(0, balance), Math.max(used, Math.ceil(reserved * 1.5)));
  return { most, given, used, reserved: used > reserved ? grown : reserved };
}
