import type { FindingRow } from '../../store/schema/findings.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { ScanRow } from '../../store/schema/runs.ts';
import type { Db } from '../../store/schema/tables.ts';
import { orNotFound } from '../http/problem.ts';

export async function getMonitor(db: Db, workspaceId: string, id: string): Promise<MonitorRow> {
  return orNotFound(
    await db.selectFrom('monitors').selectAll().where('workspaceId', '=', workspaceId).where('id', '=', id).executeTakeFirst(),
    'monitor',
  );
}

export async function getFinding(db: Db, workspaceId: string, id: string): Promise<FindingRow> {
  const findings = db.selectFrom('findings').innerJoin('monitors', 'monitors.id', 'findings.monitorId').selectAll('findings');
  return orNotFound(
    await findings.where('workspaceId', '=', workspaceId).where('findings.id', '=', id).executeTakeFirst(),
    'finding',
  );
}

export const scansOf = (db: Db, workspaceId: string | null) =>
  db.selectFrom('scans').where('workspaceId', workspaceId === null ? 'is' : '=', workspaceId);

export async function getScan(db: Db, workspaceId: string | null, id: string): Promise<ScanRow> {
  return orNotFound(await scansOf(db, workspaceId).selectAll().where('id', '=', id).executeTakeFirst(), 'scan');
}
