// What a monitor remembers of every URL: when it last worked, and when its page was last read.

import { idOf } from '../../store/ids.ts';
import { batches, storable } from '../../store/rows.ts';
import type { LinkRow } from '../../store/schema/findings.ts';
import { fromJson } from '../../store/schema/json.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { Db } from '../../store/schema/tables.ts';
import { settingsInForce } from '../monitors/settings.ts';
import type { Coverage, SiteMemory } from './coverage.ts';
import { type RunReport, works } from './report.ts';

const READ_AT_ONCE = 2000;

export async function lastReadOf(db: Db, monitorId: string): Promise<Map<string, number>> {
  const pages = db
    .selectFrom('links')
    .select(['id', 'url', 'lastRead'])
    .where('monitorId', '=', monitorId)
    .where('lastRead', 'is not', null);
  const lastRead = new Map<string, number>();
  for (let after: string | undefined = ''; after !== undefined; ) {
    const rows: Pick<LinkRow, 'id' | 'url' | 'lastRead'>[] = await pages
      .where('id', '>', after)
      .orderBy('id')
      .limit(READ_AT_ONCE)
      .execute();
    for (const row of rows) lastRead.set(row.url, row.lastRead as number);
    after = rows.at(-1)?.id;
  }
  return lastRead;
}

export async function memoryOf(db: Db, monitor: MonitorRow): Promise<SiteMemory> {
  const placeholders = await db
    .selectFrom('links')
    .select(['url', 'placeholderSince'])
    .where('monitorId', '=', monitor.id)
    .where('placeholderSince', 'is not', null)
    .execute();
  return {
    settings: settingsInForce(monitor),
    pages: await lastReadOf(db, monitor.id),
    placeholders: new Map(placeholders.map(({ url, placeholderSince }) => [url, placeholderSince as number])),
    outline: fromJson(monitor.outline),
    narrowedAt: monitor.narrowedAt,
    viewChangedAt: monitor.viewChangedAt,
  };
}

export async function saveLinks(trx: Db, monitorId: string, report: RunReport, coverage: Coverage, now: number): Promise<void> {
  const seen = new Map<string, Pick<LinkRow, 'internal' | 'lastWorked' | 'lastRead' | 'placeholderSince'>>();
  const noLongerPages: string[] = [];
  for (const link of report.links) {
    if (coverage.isFormerPage(link.url)) noLongerPages.push(idOf(monitorId, link.url));
    if (link.verdict === 'skipped' && !link.read) continue;
    const lastWorked = works(link) && !coverage.showsNotice(link) ? (link.checkedAt ?? now) : null;
    const facts = { internal: link.internal ? 1 : 0, lastWorked } as const;
    if (!seen.has(link.url)) seen.set(link.url, { ...facts, lastRead: null, placeholderSince: null });
    const placeholderSince = coverage.placeholders.get(link.finalUrl) ?? null;
    if (link.read) seen.set(link.finalUrl, { ...facts, lastRead: now, placeholderSince });
  }
  for (const batch of batches([...seen])) {
    await trx
      .insertInto('links')
      .values(batch.map(([url, facts]) => ({ id: idOf(monitorId, url), monitorId, url: storable(url), lastSeen: now, ...facts })))
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet((eb) => ({
          lastSeen: now,
          internal: eb.ref('excluded.internal'),
          lastWorked: eb.fn.coalesce('excluded.lastWorked', 'links.lastWorked'),
          lastRead: eb.fn.coalesce('excluded.lastRead', 'links.lastRead'),
          placeholderSince: eb
            .case()
            .when('excluded.lastRead', 'is', null)
            .then(eb.ref('links.placeholderSince'))
            .else(eb.ref('excluded.placeholderSince'))
            .end(),
        })),
      )
      .execute();
  }
  for (const ids of batches(noLongerPages))
    await trx.updateTable('links').set({ lastRead: null }).where('id', 'in', ids).where('lastRead', 'is not', null).execute();
  if (coverage.complete) await trx.deleteFrom('links').where('monitorId', '=', monitorId).where('lastSeen', '<', now).execute();
}
