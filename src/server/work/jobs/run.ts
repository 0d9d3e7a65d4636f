// The job that crawls: a whole run from anywhere, or this region's part of one.
import { sql } from 'kysely';
import { oneLine } from '../../../util/plain-text.ts';
import { commitFailure, commitReport, writeIfCurrent } from '../../records/runs/commit.ts';
import { runOfPart, withParts, writePart } from '../../records/runs/region-runs.ts';
import { failureOf, sentenceOf } from '../../records/runs/sentence.ts';
import type { Context } from '../../store/context.ts';
import type { JobKind } from '../../store/queue/jobs.ts';
import { ACTIVE } from '../../store/schema/enums.ts';
import { toJson } from '../../store/schema/json.ts';
import { type Attempt, carryOut } from './run-attempt.ts';

/** Makes this the latest attempt, which leaves any earlier one unable to write. */
const CLAIMED = {
  state: 'running',
  attempt: sql<number>`attempt + 1`,
  crashes: sql<number>`crashes + case when state = 'running' then 1 else 0 end`,
} as const;

async function claimRun(context: Context, id: string): Promise<Attempt | undefined> {
  const { db, now } = context;
  const run = await db
    .updateTable('runs')
    .set({ ...CLAIMED, startedAt: now(), heartbeatAt: now() })
    .where('id', '=', id)
    .where('state', 'in', ACTIVE)
    .returningAll()
    .executeTakeFirst();
  if (!run) return undefined;
  return {
    run,
    crashes: run.crashes,
    write: (fields) => writeIfCurrent(db, run, { ...fields, heartbeatAt: now(), ...(fields.state && { startedAt: null }) }),
    finish: (report) => commitReport(context, run, report),
    fail: (cause) => commitFailure(context, run, { kind: 'run-failed', message: failureOf(cause) }),
  };
}

async function claimPart({ db, now }: Context, runId: string, id: string): Promise<Attempt | undefined> {
  const part = await withParts(db, runId, now(), (trx) =>
    trx.updateTable('parts').set(CLAIMED).where('id', '=', id).where('state', 'in', ACTIVE).returningAll().executeTakeFirst(),
  );
  if (!part) return undefined;
  return {
    run: await db.selectFrom('runs').selectAll().where('id', '=', runId).executeTakeFirstOrThrow(),
    crashes: part.crashes,
    write: (fields) => writePart(db, part, now(), fields),
    finish: (report) =>
      writePart(db, part, now(), {
        state: 'done',
        progress: null,
        summary: toJson(report.summary),
        sentence: oneLine(sentenceOf(report)),
        report: toJson(report),
      }),
    fail: (cause) => writePart(db, part, now(), { state: 'failed', progress: null, sentence: failureOf(cause) }),
  };
}

export const runJob: JobKind = {
  concurrency: ({ config }) => config.maxRuns,
  async due({ db, config: { region } }, limit) {
    const runs = await db
      .selectFrom('runs')
      .leftJoin('parts', (join) => join.onRef('parts.runId', '=', 'runs.id').on('parts.region', '=', region))
      .select(['runs.id', 'parts.id as part'])
      .where('runs.state', 'in', ACTIVE)
      .where((eb) => eb('runs.regions', 'is', null).or('parts.state', 'in', ACTIVE))
      .orderBy(sql`case when runs.state = 'running' then 0 when trigger in ('manual', 'created') then 1 else 2 end`)
      .orderBy('runs.id')
      .limit(limit)
      .execute();
    return runs.map(({ id, part }) => (part ? { id: part, region } : id));
  },
  async work(context, id, stop) {
    const runId = runOfPart(id);
    const attempt = await (runId ? claimPart(context, runId, id) : claimRun(context, id));
    if (!attempt) return;
    context.log.info({ run: attempt.run.id, monitor: attempt.run.monitorId, region: context.config.region }, 'crawl started');
    await carryOut(context, attempt, stop);
  },
};
