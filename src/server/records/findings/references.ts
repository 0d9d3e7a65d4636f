import type { FindingRow, ReferenceRow } from '../../store/schema/findings.ts';
import type { Db } from '../../store/schema/tables.ts';

/** The references that a finding has, or had when it closed. */
export const referencesOf = (db: Db, { id, closedAt }: FindingRow) =>
  db
    .selectFrom('refs')
    .selectAll()
    .where('findingId', '=', id)
    .where('closedAt', closedAt === null ? 'is' : '=', closedAt);

/**
 * The first `most` references of each finding. Findings on few pages share one query; each of the others gets its own, with a
 * limit.
 */
export async function firstReferences(db: Db, rows: FindingRow[], most: number): Promise<Map<string, ReferenceRow[]>> {
  const refs = new Map<string, ReferenceRow[]>(rows.map((row) => [row.id, []]));
  const isSmall = (row: FindingRow): boolean => row.closedAt === null && row.pageCount <= most;
  const small = rows.filter(isSmall).map((row) => row.id);
  if (small.length > 0) {
    const all = await db.selectFrom('refs').selectAll().where('findingId', 'in', small).where('closedAt', 'is', null).execute();
    for (const ref of all) refs.get(ref.findingId)?.push(ref);
  }
  for (const row of rows) if (!isSmall(row)) refs.set(row.id, await referencesOf(db, row).orderBy('id').limit(most).execute());
  for (const list of refs.values()) list.sort((one, other) => (one.page < other.page ? -1 : 1));
  return refs;
}
