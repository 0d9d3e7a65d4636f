// For migrations that change rows. They do not use the row types, which describe only the latest schema.
import type { Kysely } from 'kysely';

export type AnyRow = Record<string, string | number | null>;
export type AnyDb = Kysely<Record<string, AnyRow>>;

/** A statement, or a function that changes rows. */
export type Step = string | ((db: AnyDb) => Promise<void>);

const BATCH_SIZE = 200;

/** Visits a whole table in the order of its ids. */
export async function eachBatch(db: AnyDb, table: string, visit: (rows: AnyRow[]) => Promise<void>): Promise<void> {
  for (let after: AnyRow[string] | undefined = ''; after !== undefined; ) {
    const rows: AnyRow[] = await db
      .selectFrom(table)
      .selectAll()
      .where('id', '>', after)
      .orderBy('id')
      .limit(BATCH_SIZE)
      .execute();
    after = rows.at(-1)?.id;
    await visit(rows);
  }
}
