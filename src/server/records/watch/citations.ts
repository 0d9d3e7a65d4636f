import type { Place } from '../../../model/report.ts';
import type { Kind } from '../../../model/vocabulary.ts';
import { hostOf } from '../../../util/url-parts.ts';
import type { Context } from '../../store/context.ts';
import { idOf } from '../../store/ids.ts';
import { batches, saveRows } from '../../store/rows.ts';
import { ACTIVE_STATES } from '../../store/schema/enums.ts';
import { toJson } from '../../store/schema/json.ts';
import type { Db } from '../../store/schema/tables.ts';
import type { CitationRow, WatchRow } from '../../store/schema/watch.ts';
import { withMonitor } from '../monitors/lock.ts';
import { DEFAULT_EVERY, firstRounds } from './rules.ts';

const CANDIDATES = 200;

/** As it is stored, or would be. */
export async function watchOf(db: Db, monitorId: string, now: number): Promise<WatchRow> {
  const stored = await db.selectFrom('watches').selectAll().where('id', '=', monitorId).executeTakeFirst();
  return stored ?? { id: monitorId, monitorId, every: DEFAULT_EVERY, links: null, ...firstRounds(DEFAULT_EVERY, now) };
}

/**
 * External links of the latest crawl that worked most recently, each on a host that is not in `links`. A single one is not
 * returned, because its own failure would look like a network outage.
 */
export async function controlsOf(db: Db, monitorId: string, links: readonly { url: string }[]): Promise<string[]> {
  const rows = await db
    .selectFrom('citations')
    .innerJoin('links', 'links.id', 'citations.id')
    .leftJoin('findings', (join) => join.onRef('findings.id', '=', 'citations.id').on('findings.closedAt', 'is', null))
    .select('citations.url')
    .where('citations.monitorId', '=', monitorId)
    .where('links.lastWorked', 'is not', null)
    .where('findings.id', 'is', null)
    .orderBy('links.lastWorked', 'desc')
    .orderBy('citations.id')
    .limit(CANDIDATES)
    .execute();
  const byHost = new Map(rows.map(({ url }) => [hostOf(url), url]));
  for (const { url } of links) byHost.delete(hostOf(url));
  return byHost.size > 1 ? [...byHost.values()] : [];
}

async function replaceCitations(trx: Db, monitorId: string, cited: Citation[]): Promise<void> {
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

/** Without `cited`, the crawl did not see the site, and the earlier citations stay. */
export async function updateWatchAfterCrawl(
  context: Context,
  run: { id: string },
  monitorId: string,
  cited?: Citation[],
): Promise<void> {
  await withMonitor(context, monitorId, async (trx) => {
    const current = trx.selectFrom('runs').select('id').where('id', '=', run.id).where('state', 'in', ACTIVE_STATES);
    if (!(await current.executeTakeFirst())) return;
    const watch = await watchOf(trx, monitorId, context.now());
    if (cited) await replaceCitations(trx, monitorId, cited);
    await saveRows(trx, 'watches', [{ ...watch, links: cited?.length ?? watch.links }]);
  });
}

export interface Citation {
  url: string;
  kind: Kind;
  count: number;
  pageCount: number;
  places: Place[];
}
