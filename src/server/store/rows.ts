import { type RawBuilder, type SqlBool, sql } from 'kysely';
import type { Db, Tables } from './schema/tables.ts';

/** Small enough for both databases' limits on parameters, and for requests to be answered in between. */
const BATCH = 200;

export function* batches<Item>(items: readonly Item[], size = BATCH): Iterable<Item[]> {
  for (let from = 0; from < items.length; from += size) yield items.slice(from, from + size);
}

/** Inserts the rows, or replaces those whose id exists. */
export async function saveRows<Name extends keyof Tables>(db: Db, table: Name, rows: readonly Tables[Name][]): Promise<void> {
  for (const batch of batches(rows)) {
    const columns = Object.keys(batch[0] as object).filter((column) => column !== 'id');
    const replaced = Object.fromEntries(columns.map((column) => [column, sql.ref(`excluded.${column}`)]));
    await db
      .insertInto(table as keyof Tables)
      .values(batch as never)
      .onConflict((conflict) => conflict.column('id').doUpdateSet(replaced))
      .execute();
  }
}

/** Crawled text may hold NUL, which PostgreSQL refuses and SQLite cuts at. */
export const storable = (text: string): string => text.replaceAll('\0', '\ufffd');

/** Whether an expression in lower case contains the text. */
export function contains(lowerCase: RawBuilder<unknown>, text: string): RawBuilder<SqlBool> {
  return sql`${lowerCase} like ${`%${text.toLowerCase().replace(/[!%_]/g, '!$&')}%`} escape '!'`;
}

/** Each costs a level of nesting, and SQLite's parser has few. */
const LETTERS_FOLDED = 16;

/** SQLite's `lower` knows only ASCII, so the text's other letters are lowered one by one. */
export function containsIgnoringCase(expression: RawBuilder<unknown>, text: string): RawBuilder<SqlBool> {
  const letters = [...new Set(text.toLowerCase().match(/(?![a-z])\p{Ll}/gu))].filter(
    (letter) => letter.toUpperCase().length === letter.length,
  );
  const lowered = letters
    .slice(0, LETTERS_FOLDED)
    .reduce((inner, letter) => sql`replace(${inner}, ${letter.toUpperCase()}, ${letter})`, expression);
  return contains(sql`lower(${lowered})`, text);
}
