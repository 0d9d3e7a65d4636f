import { type SqlBool, sql } from 'kysely';
import type { Context } from '../context.ts';
import { fromJson } from '../db/json.ts';
import type { Db, MonitorRow, RunRow } from '../db/tables.ts';
import { found } from '../http/problem.ts';
import { MONITOR_STATUSES, type MonitorStatus } from '../nouns.ts';
import { atWork, loadWorkers } from '../regions/presence.ts';
import type { RunBrief } from '../runs/schemas.ts';
import { showRunBrief } from '../runs/show.ts';
import { iso, isoOrNull } from '../time.ts';
import type { Monitor } from './schemas.ts';
import { secretsOf, settingsInForce } from './settings.ts';

/** Spelled as in the index of active runs, which SQLite would otherwise pass over. */
const IS_ACTIVE = sql<SqlBool>`state in ('queued', 'running')`;

export async function getMonitor(db: Db, workspaceId: string, id: string): Promise<MonitorRow> {
  return found(
    await db.selectFrom('monitors').selectAll().where('workspaceId', '=', workspaceId).where('id', '=', id).executeTakeFirst(),
    'monitor',
  );
}

/**
 * Every change to a monitor, its runs, its findings or its incident goes through here: one transaction that begins by
 * locking the monitor's row. Resolves to undefined if the monitor is gone.
 */
export async function withMonitor<Result>(
  { db, jobs }: Context,
  id: string,
  work: (trx: Db, monitor: MonitorRow) => Promise<Result>,
): Promise<Result | undefined> {
  const result = await db.transaction().execute(async (trx) => {
    const lock = trx
      .updateTable('monitors')
      .set((eb) => ({ createdAt: eb.ref('createdAt') }))
      .where('id', '=', id);
    const monitor = await lock.returningAll().executeTakeFirst();
    return monitor && work(trx, monitor);
  });
  jobs.wake();
  return result;
}

export async function showMonitors({ db, vault, now }: Context, rows: MonitorRow[]): Promise<Monitor[]> {
  if (rows.length === 0) return [];
  const ids = rows.map(({ id }) => id);
  const runs = db.selectFrom('runs').selectAll();
  const lastRuns = await runs
    .where(
      'id',
      'in',
      rows.map(({ lastRunId }) => lastRunId ?? ''),
    )
    .execute();
  const activeRuns = await runs.where('monitorId', 'in', ids).where(IS_ACTIVE).execute();
  const runOf = (among: RunRow[], { id }: MonitorRow): RunBrief | null =>
    among.filter(({ monitorId }) => monitorId === id).map(showRunBrief)[0] ?? null;
  const incidents = await db
    .selectFrom('incidents')
    .select(['id', 'monitorId', 'state'])
    .where('monitorId', 'in', ids)
    .where('state', 'in', ['open', 'acknowledged'])
    .execute();
  const staffed = new Set(atWork(await loadWorkers(db), now()).map(({ region }) => region));
  return rows.map((row) => {
    const regions = fromJson(row.regions);
    const { header = [], basicAuth } = secretsOf(vault, row);
    const trouble = fromJson(row.trouble);
    const lastRun = runOf(lastRuns, row);
    return {
      ...row,
      status: MONITOR_STATUSES[row.attention] as MonitorStatus,
      paused: row.nextRunAt === null,
      channels: fromJson(row.channels),
      escalation: row.escalationId,
      regions,
      regionsWithoutWorkers: regions.filter((region) => !staffed.has(region)),
      settings: fromJson(row.settings),
      settingsInForce: settingsInForce(row),
      secrets: { header: header.map((line) => line.slice(0, line.indexOf(':'))), basicAuth: basicAuth !== undefined },
      counts: fromJson(row.counts),
      health: lastRun?.summary?.health ?? null,
      trouble: trouble && { ...trouble, since: iso(trouble.since) },
      incident: incidents.find(({ monitorId }) => monitorId === row.id) ?? null,
      activeRun: runOf(activeRuns, row),
      lastRun,
      recentRuns: fromJson(row.recentRuns),
      nextRunAt: isoOrNull(row.nextRunAt),
      createdAt: iso(row.createdAt),
    };
  });
}
