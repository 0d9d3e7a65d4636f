import type { Db } from '../../store/schema/tables.ts';

/** The monitors that have a finding whose time in `column` has come, longest waiting first. */
export async function monitorsDue(db: Db, column: 'recheckAt' | 'snoozedUntil', now: number, limit: number): Promise<string[]> {
  // The order and the limit keep SQLite on the column's index. With the grouping alone, it reads every finding.
  const due = db
    .selectFrom('findings')
    .select((eb) => ['monitorId', eb.ref(column).as('at')])
    .where(column, '<=', now)
    .orderBy(column)
    .limit(2 ** 31 - 1);
  const monitors = await db
    .selectFrom(due.as('due'))
    .select('monitorId')
    .groupBy('monitorId')
    .orderBy((eb) => eb.fn.min('at'))
    .limit(limit)
    .execute();
  return monitors.map(({ monitorId }) => monitorId);
}
