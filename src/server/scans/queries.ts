import type { Summary } from '../../model/report.ts';
import { fromJson } from '../db/json.ts';
import type { Db, ScanRow } from '../db/tables.ts';
import { found } from '../http/problem.ts';
import { iso, isoOrNull } from '../time.ts';
import type { Scan, ScanBrief, ScanProgress } from './schemas.ts';

export const scansOf = (db: Db, workspaceId: string | null) =>
  db.selectFrom('scans').where('workspaceId', workspaceId === null ? 'is' : '=', workspaceId);

export async function getScan(db: Db, workspaceId: string | null, id: string): Promise<ScanRow> {
  return found(await scansOf(db, workspaceId).selectAll().where('id', '=', id).executeTakeFirst(), 'scan');
}

export const BRIEF_COLUMNS = ['id', 'url', 'state', 'progress', 'error', 'createdAt', 'finishedAt'] as const;

export const showScanBrief = (row: Pick<ScanRow, (typeof BRIEF_COLUMNS)[number]>): ScanBrief => ({
  ...row,
  summary: row.state === 'done' ? (fromJson(row.progress) as Summary) : null,
  createdAt: iso(row.createdAt),
  finishedAt: isoOrNull(row.finishedAt),
});

export const showScan = (row: ScanRow): Scan => ({
  ...showScanBrief(row),
  anonymous: row.workspaceId === null,
  progress: row.state === 'running' ? (fromJson(row.progress) as ScanProgress | null) : null,
  report: fromJson(row.report),
});
