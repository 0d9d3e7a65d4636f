// Ends the rows that somebody is waiting for, once their job has failed for the last time.
import { sql } from 'kysely';
import { commitFailure } from '../../records/runs/commit.ts';
import { runOfPart, withParts } from '../../records/runs/region-runs.ts';
import { failureOf } from '../../records/runs/sentence.ts';
import type { Context } from '../../store/context.ts';
import { ACTIVE } from '../../store/schema/enums.ts';

export async function failRun(context: Context, id: string, error: string): Promise<void> {
  const run = await context.db
    .updateTable('runs')
    .set({ state: 'running', attempt: sql`attempt + 1` })
    .where('id', '=', id)
    .where('state', 'in', ACTIVE)
    .returningAll()
    .executeTakeFirst();
  if (run) await commitFailure(context, run, { kind: 'run-failed', message: failureOf(error) });
}

export function failRunOrPart(context: Context, id: string, error: string): Promise<unknown> {
  const runId = runOfPart(id);
  if (!runId) return failRun(context, id, error);
  const failed = { state: 'failed', progress: null, sentence: failureOf(error) } as const;
  return withParts(context.db, runId, context.now(), (trx) =>
    trx.updateTable('parts').set(failed).where('id', '=', id).where('state', 'in', ACTIVE).execute(),
  );
}

export const failAsk = ({ db, now }: Context, id: string): Promise<unknown> =>
  db.updateTable('asks').set({ answeredAt: now() }).where('id', '=', id).where('answeredAt', 'is', null).execute();

export const failScan = ({ db, now }: Context, id: string): Promise<unknown> =>
  db
    .updateTable('scans')
    .set({ state: 'failed', progress: null, error: 'The scan could not be finished.', finishedAt: now() })
    .where('id', '=', id)
    .where('state', 'in', ACTIVE)
    .execute();
