// Finds the workspace and monitor that a job's id belongs to.

import { runIdOf } from '../../records/runs/region-runs.ts';
import type { Owner } from '../../store/queue/jobs.ts';
import type { Db } from '../../store/schema/tables.ts';

type Lookup = (db: Db, id: string) => Promise<Owner | undefined>;

export const ofMonitor: Lookup = (db, id) =>
  db.selectFrom('monitors').select(['workspaceId', 'id as monitorId']).where('id', '=', id).executeTakeFirst();

async function throughMonitor(db: Db, table: 'runs' | 'asks', id: string): Promise<Owner | undefined> {
  const row = await db.selectFrom(table).select('monitorId').where('id', '=', id).executeTakeFirst();
  return row && ofMonitor(db, row.monitorId);
}

export const ofRun: Lookup = (db, id) => throughMonitor(db, 'runs', runIdOf(id) ?? id);
export const ofRegionCheck: Lookup = (db, id) => throughMonitor(db, 'asks', id);
export const ofScan: Lookup = (db, id) => db.selectFrom('scans').select('workspaceId').where('id', '=', id).executeTakeFirst();
export const ofChannel: Lookup = (db, id) =>
  db.selectFrom('channels').select('workspaceId').where('id', '=', id).executeTakeFirst();
