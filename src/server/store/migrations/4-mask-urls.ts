// Up to schema 3, only secrets with a known name were masked. Reports now mask every token-shaped value, so stored URLs are
// masked too: otherwise public pages would show the tokens, and the next run would not recognise its findings.
import { maskSecrets } from '../../../engine/verdict/secrets.ts';
import { idOf } from '../ids.ts';
import { type AnyDb, type AnyRow, eachBatch } from './steps.ts';

/** A URL in a sentence, without the punctuation after it. */
const URL_IN_TEXT = /https?:\/\/[^\s"“”]*[^\s"“”.,;:)]/g;

function maskText(text: string): string {
  return maskSecrets(text.includes(' ') ? text.replace(URL_IN_TEXT, maskSecrets) : text);
}

const maskJson = (json: string): string =>
  JSON.stringify(JSON.parse(json, (_, value) => (typeof value === 'string' ? maskText(value) : value)));

/** The columns that are no part of an id. A monitor's and a scan's own `url` stay, because they are requested. */
const COLUMNS: Record<string, Record<string, (value: string) => string>> = {
  monitors: { trouble: maskJson },
  runs: { progress: maskJson, details: maskJson, regions: maskJson, sentence: maskText },
  parts: { progress: maskJson, report: maskJson, sentence: maskText },
  findings: { observed: maskJson },
  refs: { places: maskJson },
  citations: { places: maskJson },
  scans: { progress: maskJson, report: maskJson, error: maskText },
  timeline: { text: maskText },
  deliveries: { alert: maskJson },
};

async function maskColumns(db: AnyDb): Promise<void> {
  for (const [table, columns] of Object.entries(COLUMNS)) {
    await eachBatch(db, table, async (rows) => {
      for (const row of rows) {
        const changes = Object.entries(columns)
          .map(([column, mask]) => [column, row[column] && mask(row[column] as string)] as const)
          .filter(([column, value]) => value !== row[column]);
        if (changes.length > 0)
          await db
            .updateTable(table)
            .set(Object.fromEntries(changes))
            .where('id', '=', row.id as string)
            .execute();
      }
    });
  }
}

type Merge = (one: AnyRow, other: AnyRow) => AnyRow;

/** Stores a row under its new id. URLs that differed only in a token now share one, so a row that is there already is merged. */
async function upsert(db: AnyDb, table: string, row: AnyRow, merge: Merge): Promise<void> {
  const other = await db
    .selectFrom(table)
    .selectAll()
    .where('id', '=', row.id as string)
    .executeTakeFirst();
  if (other)
    await db
      .updateTable(table)
      .set(merge(other, row))
      .where('id', '=', row.id as string)
      .execute();
  else await db.insertInto(table).values(row).execute();
}

const remove = (db: AnyDb, table: string, row: AnyRow): Promise<unknown> =>
  db
    .deleteFrom(table)
    .where('id', '=', row.id as string)
    .execute();

const greater = (column: string, ...rows: AnyRow[]): number => Math.max(...rows.map((row) => Number(row[column])));

/** An open row comes before a closed one, and then the one that was checked last. */
function currentFirst(one: AnyRow, other: AnyRow): [AnyRow, AnyRow] {
  const order =
    Number(one.closedAt !== null) - Number(other.closedAt !== null) || Number(other.lastChecked) - Number(one.lastChecked);
  return order > 0 ? [other, one] : [one, other];
}

const mergeLinks: Merge = (one, other) => ({
  ...one,
  ...Object.fromEntries(['lastSeen', 'lastWorked', 'lastRead'].map((column) => [column, greater(column, one, other) || null])),
});

const mergeReferences: Merge = (one, other) => currentFirst(one, other)[0];

const WORST_FIRST = ['broken', 'awaiting', 'blocked', 'unverified', 'noted'];
const rankOf = ({ closedAt, group }: AnyRow): number =>
  closedAt === null ? WORST_FIRST.indexOf(group as string) : WORST_FIRST.length;

/** The worse of the two stays, with any snooze or ignore of either. */
const mergeFindings: Merge = (...both) => {
  const [kept, dropped] = currentFirst(...both).sort((one, other) => rankOf(one) - rankOf(other));
  const ignoredReason = kept.ignoredReason ?? dropped.ignoredReason ?? null;
  const snoozedUntil = ignoredReason === null ? greater('snoozedUntil', ...both) || null : null;
  const setAside = ignoredReason !== null ? 'ignored' : snoozedUntil !== null && 'snoozed';
  const state = kept.closedAt === null ? setAside || 'open' : 'closed';
  return { ...kept, ignoredReason, snoozedUntil, state, announced: state === 'open' ? greater('announced', ...both) : 0 };
};

/** Calls `visit` for each row whose URL in `column` changes. */
function eachUnmasked(
  db: AnyDb,
  table: string,
  column: string,
  visit: (row: AnyRow, masked: string) => Promise<unknown>,
): Promise<void> {
  return eachBatch(db, table, async (rows) => {
    for (const row of rows) {
      const masked = maskSecrets(row[column] as string);
      if (masked !== row[column]) await visit(row, masked);
    }
  });
}

/** Resolves to the new id. */
async function moveFinding(db: AnyDb, finding: AnyRow, url: string): Promise<string> {
  const id = idOf(finding.monitorId as string, url);
  const texts = String(finding.search).split('\n').slice(1).join('\n');
  const search = `${url.slice(0, 500).toLowerCase()}\n${texts}`.slice(0, 800);
  // A masked URL cannot be requested, so the next run confirms it.
  await upsert(db, 'findings', { ...finding, id, url, search, recheckAt: null }, mergeFindings);
  const rowsOf = (table: string): Promise<AnyRow[]> =>
    db
      .selectFrom(table)
      .selectAll()
      .where('findingId', '=', finding.id as string)
      .execute();
  for (const ref of await rowsOf('refs'))
    await upsert(db, 'refs', { ...ref, id: idOf(id, ref.page as string), findingId: id }, mergeReferences);
  for (const change of await rowsOf('changes'))
    await upsert(db, 'changes', { ...change, id: idOf(change.runId as string, id), findingId: id }, (first) => first);
  // Its old references and changes go with it.
  await remove(db, 'findings', finding);
  return id;
}

/** After a merge, a finding's totals and its references' copies of its state may be out of date. Resolves to its monitor. */
async function recountFinding(db: AnyDb, id: string): Promise<string | undefined> {
  const finding = await db.selectFrom('findings').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
  const { state, group, kind } = finding;
  await db.updateTable('refs').set({ state, group, kind }).where('findingId', '=', id).execute();
  if (finding.closedAt !== null) return undefined;
  const open = await db.selectFrom('refs').select('count').where('findingId', '=', id).where('closedAt', 'is', null).execute();
  const count = open.reduce((sum, ref) => sum + Number(ref.count), 0);
  await db.updateTable('findings').set({ count, pageCount: open.length }).where('id', '=', id).execute();
  return finding.monitorId as string;
}

async function recountMonitor(db: AnyDb, id: string): Promise<void> {
  const open = await db.selectFrom('findings').select('group').where('monitorId', '=', id).where('state', '=', 'open').execute();
  const counts = Object.fromEntries(WORST_FIRST.map((group) => [group, open.filter((row) => row.group === group).length]));
  const monitor = db.updateTable('monitors').where('id', '=', id);
  await monitor.set({ counts: JSON.stringify(counts) }).execute();
  const status = counts.broken ? 'broken' : counts.awaiting ? 'likely-broken' : 'ok';
  await monitor.set({ status }).where('status', 'in', ['broken', 'likely-broken']).execute();
}

export async function maskStoredUrls(db: AnyDb): Promise<void> {
  await maskColumns(db);
  // The watch and the verifier no longer request such links.
  for (const table of ['citations', 'answers']) await eachUnmasked(db, table, 'url', (row) => remove(db, table, row));
  await eachUnmasked(db, 'links', 'url', async (link, url) => {
    await upsert(db, 'links', { ...link, id: idOf(link.monitorId as string, url), url }, mergeLinks);
    await remove(db, 'links', link);
  });
  const findings = new Set<string>();
  await eachUnmasked(db, 'findings', 'url', async (finding, url) => findings.add(await moveFinding(db, finding, url)));
  await eachUnmasked(db, 'refs', 'page', async (ref, page) => {
    const ids = { id: idOf(ref.findingId as string, page), pageId: idOf(ref.monitorId as string, page) };
    await upsert(db, 'refs', { ...ref, ...ids, page }, mergeReferences);
    await remove(db, 'refs', ref);
    findings.add(ref.findingId as string);
  });
  const monitors = new Set<string | undefined>();
  for (const id of findings) monitors.add(await recountFinding(db, id));
  for (const id of monitors) if (id) await recountMonitor(db, id);
}
