// A backup is gzipped JSON, a value to a line: a header, then for each table its name and columns followed by its rows,
// then a last line with the number of rows. It is the same for SQLite and PostgreSQL, so it also moves between them.
import { createReadStream, createWriteStream, renameSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { UsageError } from '../../../util/usage-error.ts';
import type { Storage } from '../config.ts';
import { readMeta, writeMeta } from '../meta.ts';
import { migrateWithin, refuseNewer } from '../migrations/migrate.ts';
import { isPostgres } from '../open.ts';
import { saveRows } from '../rows.ts';
import { type Db, TABLE_NAMES, type Tables } from '../schema/tables.ts';
import { decryptKey, encryptKey, secretFor, secretFromFile } from '../vault.ts';

const FORMAT = 'linkproof-backup';
const FORMAT_VERSION = 1;
const ROWS_AT_ONCE = 200;

const headerSchema = z.object({
  format: z.literal(FORMAT),
  version: z.int(),
  schema: z.int().min(1),
  secret: z.string().optional(),
});
type Header = z.infer<typeof headerSchema>;

const lineSchema = z.union([
  z.array(z.union([z.string(), z.number(), z.null()])),
  z.object({ table: z.enum(TABLE_NAMES), columns: z.array(z.string()) }),
  z.object({ rows: z.int() }),
]);

export async function tablesIn(db: Db): Promise<(keyof Tables)[]> {
  // The job queues have a `meta` of their own, and hold nothing that the rows do not say.
  const present = (await db.introspection.getTables()).filter(({ schema }) => schema !== 'bullmq').map(({ name }) => name);
  return TABLE_NAMES.filter((name) => present.includes(name));
}

async function* linesOf(trx: Db, header: Header, totals: { rows: number }): AsyncIterable<string> {
  yield `${JSON.stringify(header)}\n`;
  for (const table of await tablesIn(trx)) {
    for (let after: string | undefined = ''; after !== undefined; ) {
      const rows: { id: string }[] = await trx
        .selectFrom(table)
        .selectAll()
        .where('id', '>', after)
        .orderBy('id')
        .limit(ROWS_AT_ONCE)
        .execute();
      if (after === '' && rows[0]) yield `${JSON.stringify({ table, columns: Object.keys(rows[0]) })}\n`;
      yield rows.map((row) => `${JSON.stringify(Object.values(row))}\n`).join('');
      totals.rows += rows.length;
      after = rows.at(-1)?.id;
    }
  }
  yield `${JSON.stringify(totals)}\n`;
}

/** Writes a consistent snapshot, while a server may be running. The data folder's secret file is included. */
export async function backUp(db: Db, storage: Storage, file: string): Promise<{ rows: number; carriesSecret: boolean }> {
  if (!(await tablesIn(db)).includes('meta')) throw new UsageError('That database holds nothing of Linkproof to back up.');
  const partial = `${file}.${process.pid}.partial`;
  const secret = storage.secret ? undefined : secretFromFile(storage);
  const totals = { rows: 0 };
  const snapshot = db.transaction().setAccessMode('read only');
  try {
    await (isPostgres(db) ? snapshot.setIsolationLevel('repeatable read') : snapshot).execute(async (trx) => {
      const schema = Number(await readMeta(trx, 'schema'));
      refuseNewer(schema, 'database');
      const lines = Readable.from(linesOf(trx, { format: FORMAT, version: FORMAT_VERSION, schema, secret }, totals));
      await pipeline(lines, createGzip(), createWriteStream(partial, { mode: 0o600, flush: true }));
    });
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
  return { ...totals, carriesSecret: secret !== undefined };
}

const damaged = (file: string): UsageError => new UsageError(`${file} is not a whole Linkproof backup. Nothing was restored.`);

async function* valuesIn(file: string): AsyncGenerator<unknown, void> {
  const text = createGunzip();
  const reading = pipeline(createReadStream(file), text).then(
    () => true,
    () => false,
  );
  try {
    for await (const line of createInterface({ input: text })) yield JSON.parse(line);
  } catch {
    throw damaged(file);
  } finally {
    text.destroy();
  }
  if (!(await reading)) throw damaged(file);
}

async function loadRows(trx: Db, values: AsyncIterable<unknown>, file: string): Promise<number> {
  let section: { table: keyof Tables; columns: string[] } | undefined;
  let batch: object[] = [];
  let count = 0;
  let expectedRows: number | undefined;
  for await (const value of values) {
    const line = lineSchema.safeParse(value).data;
    if (!line) throw damaged(file);
    if (section && (!Array.isArray(line) || batch.length >= ROWS_AT_ONCE)) {
      await saveRows(trx, section.table, batch as never);
      batch = [];
    }
    if (Array.isArray(line)) {
      if (line.length !== section?.columns.length) throw damaged(file);
      batch.push(Object.fromEntries(section.columns.map((column, at) => [column, line[at]])));
      count++;
    } else if ('table' in line) section = line;
    else expectedRows = line.rows;
  }
  if (expectedRows !== count) throw damaged(file);
  return count;
}

/** Encrypts the credentials' key with the secret of the installation that is restored into. */
async function reencryptKey(trx: Db, storage: Storage, header: Header): Promise<void> {
  const locked = await readMeta(trx, 'key');
  if (!locked) return;
  const key = [header.secret, storage.secret].map((secret) => secret && decryptKey(locked, secret)).find(Boolean);
  if (!key) throw new UsageError('This backup needs the LINKPROOF_SECRET of the server that made it. Nothing was restored.');
  await writeMeta(trx, 'key', encryptKey(key, secretFor(storage)));
}

/** Fills an empty database from a backup of any earlier version, all or nothing. Resolves to the number of rows. */
export async function restore(db: Db, storage: Storage, file: string): Promise<number> {
  const values = valuesIn(file);
  try {
    const header = headerSchema.safeParse((await values.next()).value).data;
    if (!header) throw damaged(file);
    if (header.version > FORMAT_VERSION)
      throw new UsageError('This backup was made by a newer Linkproof. Upgrade Linkproof to restore it.');
    refuseNewer(header.schema, 'backup');
    return await db.transaction().execute(async (trx) => {
      if ((await tablesIn(trx)).length > 0) {
        throw new UsageError(
          `${storage.database ? 'That database' : storage.data} holds a Linkproof installation already. Restore into an empty one.`,
        );
      }
      await migrateWithin(trx, header.schema);
      const rows = await loadRows(trx, values, file);
      await reencryptKey(trx, storage, header);
      await migrateWithin(trx);
      return rows;
    });
  } finally {
    await values.return();
  }
}
