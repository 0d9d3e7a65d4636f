// Marks a run, scan or region check as failed after its job's last attempt.
import { sql } from 'kysely';
import { commitFailure } from '../../records/runs/commit.ts';
import { runIdOf, withRegionRuns } from '../../records/runs/region-runs.ts';
import { failureSentence } from '../../records/runs/sentence.ts';
import type { Context } from '../../store/context.ts';
import { ACTIVE_STATES } from '../../store/schema/enums.ts';

export async function failRun(context: Context, id: string, error: string): Promise<void> {
  const run = await context.db
    .updateTable('runs')
    .set({ state: 'running', attempt: sql`attempt + 1` })
    .where('id', '=', id)
    .where('state', 'in', ACTIVE_STATES)
    .returningAll()
    .executeTakeFirst();
  if (run) await commitFailure(context, run, { kind: 'run-failed', message: failureSentence(error) });
}

export function failRunOrRegionRun(context: Context, id: string, error: string): Promise<unknown> {
  const runId = runIdOf(id);
  if (!runId) return failRun(context, id, error);
  const failed = { state: 'failed', progress: null, sentence: failureSentence(error) } as const;
  return withRegionRuns(context.db, runId, context.now(), (trx) =>
    trx.updateTable('parts').set(failed).where('id', '=', id).where('state', 'in', ACTIVE_STATES).execute(),
  );
}

export const failRegionCheck = ({ db, now }: Context, id: string): Promise<unknown> =>
  db.updateTable('asks').set({ answeredAt: now() }).where('id', '=', id).where('answeredAt', 'is', null).execute();

export const failScan = ({ db, now }: Context, id: string): Promise<unknown> =>
  db
    .updateTable('scans')
    .set({ state: 'failed', progress: null, error: 'The scan could not be finished.', finishedAt: now() })
    .where('id', '=', id)
    .where('state', 'in', ACTIVE_STATES)
    .execute();
