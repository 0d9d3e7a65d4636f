// The parts of a run whose monitor names regions. The run's row keeps a copy of how they stand, which outlasts them.
import { sql, type Updateable } from 'kysely';
import { ACTIVE } from '../../store/schema/enums.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import type { PartRow, RegionRun, RunRow } from '../../store/schema/runs.ts';
import type { Db } from '../../store/schema/tables.ts';

export const partId = (runId: string, region: string): string => `${runId}.${region}`;
/** Undefined for the id of a run. */
export const runOfPart = (id: string): string | undefined => id.match(/^(.+)\.[^.]+$/)?.[1];

export const queuedPart = (region: string): RegionRun => ({
  region,
  state: 'queued',
  summary: null,
  progress: null,
  sentence: null,
});

export const partsOf = (run: RunRow): PartRow[] =>
  (fromJson(run.regions) ?? []).map(({ region }) => ({
    ...{ id: partId(run.id, region), runId: run.id, region, state: 'queued', attempt: 0, crashes: 0 },
    ...{ progress: null, summary: null, sentence: null, report: null },
  }));

async function copyToRun(trx: Db, runId: string, now: number): Promise<void> {
  const rows = await trx
    .selectFrom('parts')
    .select(['region', 'state', 'progress', 'summary', 'sentence'])
    .where('runId', '=', runId)
    .orderBy('region')
    .execute();
  const parts = rows.map((row): RegionRun => ({ ...row, progress: fromJson(row.progress), summary: fromJson(row.summary) }));
  // The run is as far as its slowest region.
  const [slowest] = parts.flatMap(({ progress }) => progress ?? []).sort((one, other) => one.checked - other.checked);
  await trx
    .updateTable('runs')
    .set({
      regions: toJson(parts),
      ...(slowest && { progress: toJson(slowest) }),
      state: 'running',
      startedAt: sql`coalesce("startedAt", ${now})`,
    })
    .where('id', '=', runId)
    .execute();
}

/** Every change to parts goes through here, one at a time for each run. Undefined once the run has ended. */
export function withParts<Result>(
  db: Db,
  runId: string,
  now: number,
  change: (trx: Db) => Promise<Result | undefined>,
): Promise<Result | undefined> {
  return db.transaction().execute(async (trx) => {
    const lock = trx.updateTable('runs').set({ heartbeatAt: now }).where('id', '=', runId).where('state', 'in', ACTIVE);
    if (!(await lock.returning('id').executeTakeFirst())) return undefined;
    const result = await change(trx);
    if (result !== undefined) await copyToRun(trx, runId, now);
    return result;
  });
}

/** False, with nothing written, if the run has ended, has stopped waiting for this part, or a later attempt has claimed it. */
export async function writePart(db: Db, part: PartRow, now: number, fields: Updateable<PartRow>): Promise<boolean> {
  const written = await withParts(db, part.runId, now, (trx) =>
    trx
      .updateTable('parts')
      .set(fields)
      .where((eb) => eb.and({ id: part.id, attempt: part.attempt, state: 'running' }))
      .returning('id')
      .executeTakeFirst(),
  );
  return written !== undefined;
}
