import type { Context } from '../context.ts';
import { fromJson } from '../db/json.ts';
import type { Db, MonitorRow } from '../db/tables.ts';
import { found } from '../http/problem.ts';
import { ACTIVE, MONITOR_STATUSES, type MonitorStatus } from '../nouns.ts';
import { showRunBrief } from '../runs/show.ts';
import { iso, isoOrNull } from '../time.ts';
import type { Monitor } from './schemas.ts';
import { secretsOf, settingsInForce } from './settings.ts';

const RECENT_RUNS = 20;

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

/** One short index scan for each monitor, however long its history. */
async function recentRunsOf(db: Db, ids: string[]): Promise<Map<string, Monitor['recentRuns']>> {
  const oldestShown = db
    .selectFrom('monitors')
    .where('monitors.id', 'in', ids)
    .select((eb) => {
      const runs = eb.selectFrom('runs').select('runs.id').whereRef('monitorId', '=', 'monitors.id');
      return [
        'monitors.id',
        eb.fn
          .coalesce(
            runs
              .orderBy('runs.id', 'desc')
              .limit(1)
              .offset(RECENT_RUNS - 1),
            eb.val(''),
          )
          .as('oldest'),
      ];
    });
  const rows = await db
    .selectFrom(oldestShown.as('shown'))
    .innerJoin('runs', (join) => join.onRef('runs.monitorId', '=', 'shown.id').onRef('runs.id', '>=', 'shown.oldest'))
    .select(['runs.id', 'monitorId', 'state', 'finishedAt', 'summary'])
    .orderBy('runs.id', 'desc')
    .execute();
  const recent = new Map<string, Monitor['recentRuns']>(ids.map((id) => [id, []]));
  for (const { id, monitorId, state, finishedAt, summary } of rows) {
    const { broken = null, health = null } = fromJson(summary) ?? {};
    recent.get(monitorId)?.push({ id, state, finishedAt: isoOrNull(finishedAt), broken, health });
  }
  return recent;
}

export async function showMonitors({ db, vault }: Context, rows: MonitorRow[]): Promise<Monitor[]> {
  if (rows.length === 0) return [];
  const ids = rows.map(({ id }) => id);
  const recent = await recentRunsOf(db, ids);
  const activeIdOf = (id: string): string | undefined => recent.get(id)?.find(({ state }) => ACTIVE.includes(state))?.id;
  const runIds = rows.flatMap(({ id, lastRunId }) => [activeIdOf(id) ?? '', lastRunId ?? '']);
  const runs = new Map(
    (await db.selectFrom('runs').selectAll().where('id', 'in', runIds).execute()).map((run) => [run.id, showRunBrief(run)]),
  );
  const incidents = await db
    .selectFrom('incidents')
    .select(['id', 'monitorId', 'state'])
    .where('monitorId', 'in', ids)
    .where('state', 'in', ['open', 'acknowledged'])
    .execute();
  return rows.map((row) => {
    const { header = [], basicAuth } = secretsOf(vault, row);
    const trouble = fromJson(row.trouble);
    const lastRun = runs.get(row.lastRunId ?? '') ?? null;
    return {
      ...row,
      status: MONITOR_STATUSES[row.attention] as MonitorStatus,
      paused: row.nextRunAt === null,
      channels: fromJson(row.channels),
      escalation: row.escalationId,
      settings: fromJson(row.settings),
      settingsInForce: settingsInForce(row),
      secrets: { header: header.map((line) => line.slice(0, line.indexOf(':'))), basicAuth: basicAuth !== undefined },
      counts: fromJson(row.counts),
      health: lastRun?.summary?.health ?? null,
      trouble: trouble && { ...trouble, since: iso(trouble.since) },
      incident: incidents.find(({ monitorId }) => monitorId === row.id) ?? null,
      activeRun: runs.get(activeIdOf(row.id) ?? '') ?? null,
      lastRun,
      recentRuns: recent.get(row.id) ?? [],
      nextRunAt: isoOrNull(row.nextRunAt),
      createdAt: iso(row.createdAt),
    };
  });
}
