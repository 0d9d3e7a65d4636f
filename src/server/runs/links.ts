// What a monitor remembers of every URL: when it last worked, and when its page was last read.
import type { Report } from '../../report/types.ts';
import { batches, storable } from '../db/rows.ts';
import type { Db, LinkRow } from '../db/tables.ts';
import type { Coverage } from '../findings/coverage.ts';
import { works } from '../findings/judge.ts';
import { idOf } from '../ids.ts';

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

export async function saveLinks(trx: Db, monitorId: string, report: Report, coverage: Coverage, now: number): Promise<void> {
  const seen = new Map<string, Pick<LinkRow, 'internal' | 'lastWorked' | 'lastRead'>>();
  const noLongerPages: string[] = [];
  for (const link of report.links) {
    if (link.verdict === 'skipped') continue;
    const facts = { internal: link.internal ? 1 : 0, lastWorked: works(link) ? now : null } as const;
    if (!seen.has(link.url)) seen.set(link.url, { ...facts, lastRead: null });
    if (link.read) seen.set(link.finalUrl, { ...facts, lastRead: now });
    if (link.internal && coverage.isGone(link.url)) noLongerPages.push(idOf(monitorId, link.url));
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
        })),
      )
      .execute();
  }
  for (const ids of batches(noLongerPages))
    await trx.updateTable('links').set({ lastRead: null }).where('id', 'in', ids).execute();
  if (coverage.complete) await trx.deleteFrom('links').where('monitorId', '=', monitorId).where('lastSeen', '<', now).execute();
}
