import type { Context } from '../context.ts';
import { toJson } from '../db/json.ts';
import { batches, saveRows } from '../db/rows.ts';
import type { Db } from '../db/tables.ts';
import { idOf } from '../ids.ts';
import { withMonitor } from '../monitors/queries.ts';
import { ACTIVE } from '../nouns.ts';
import type { Cited } from './citing.ts';
import { firstRounds, USUALLY_EVERY } from './rules.ts';
import type { CitationRow, WatchRow } from './tables.ts';

/** As it is stored, or would be. */
export async function watchOf(db: Db, monitorId: string, now: number): Promise<WatchRow> {
  const stored = await db.selectFrom('watches').selectAll().where('id', '=', monitorId).executeTakeFirst();
  return stored ?? { id: monitorId, monitorId, every: USUALLY_EVERY, links: null, ...firstRounds(USUALLY_EVERY, now) };
}

async function replace(trx: Db, monitorId: string, cited: Cited[]): Promise<void> {
  const stored = await trx.selectFrom('citations').selectAll().where('monitorId', '=', monitorId).execute();
  const before = new Map(stored.map((row) => [row.id, row]));
  const changed: CitationRow[] = [];
  for (const { places, ...link } of cited) {
    const row = { id: idOf(monitorId, link.url), monitorId, ...link, places: toJson(places) };
    const old = before.get(row.id);
    before.delete(row.id);
    if (!old || (['kind', 'count', 'pageCount', 'places'] as const).some((key) => old[key] !== row[key])) changed.push(row);
  }
  await saveRows(trx, 'citations', changed);
  for (const ids of batches([...before.keys()])) await trx.deleteFrom('citations').where('id', 'in', ids).execute();
}

/** Has a monitor watched after a crawl. Without `cited`, the site was not seen, and its earlier links stay. */
export async function watchAfter(context: Context, run: { id: string }, monitorId: string, cited?: Cited[]): Promise<void> {
  await withMonitor(context, monitorId, async (trx) => {
    const current = trx.selectFrom('runs').select('id').where('id', '=', run.id).where('state', 'in', ACTIVE);
    if (!(await current.executeTakeFirst())) return;
    const watch = await watchOf(trx, monitorId, context.now());
    if (cited) await replace(trx, monitorId, cited);
    await saveRows(trx, 'watches', [{ ...watch, links: cited?.length ?? watch.links }]);
  });
}
