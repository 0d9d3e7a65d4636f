import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { monthOf } from '../credits/rules.ts';
import type { Tables } from '../db/tables.ts';
import { DAY } from '../time.ts';

/** An answer's history lasts while somebody asks for its link. */
const UNASKED = 30 * DAY;
/** Whole months go at once, so that what is left of the ledger still adds up. */
const LEDGER_KEPT = 400 * DAY;

export const expiredOfVerifier = (now: number, cutoff: number): [keyof Tables, RawBuilder<SqlBool>][] => [
  ['answers', sql`"checkedAt" < ${now - UNASKED} and coalesce("queuedAt", 0) < ${now - DAY}`],
  ['hosts', sql`"answeredAt" < ${now - DAY}`],
  ['suspicions', sql`"lastSeen" < ${now - UNASKED}`],
  ['reservations', sql`"settledAt" < ${cutoff}`],
  ['ledger', sql`month < ${monthOf(Math.min(cutoff, now - LEDGER_KEPT))}`],
];
