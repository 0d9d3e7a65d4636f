// A full disk and failing jobs, for the dashboard to show.
import { z } from 'zod';
import { retryGivenUp } from '../../store/queue/failures.ts';
import { iso } from '../../store/time.ts';
import { JOB_KINDS } from '../../work/job-kinds.ts';
import { allow, id, noContent, type Routes, time } from '../http/route.ts';

const MAX_SHOWN = 20;

const failingJobSchema = z.object({
  id,
  kind: z.string(),
  label: z.string().describe('What the job does'),
  monitor: z.object({ id, name: z.string() }).nullable(),
  error: z.string(),
  attempts: z.number(),
  gaveUp: z.boolean().describe('It has used up its attempts, and starts over at `retryAt`'),
  since: time,
  retryAt: time,
});

const statusSchema = z.object({
  diskFull: z.boolean(),
  failingJobs: z.array(failingJobSchema).describe(`The ${MAX_SHOWN} that have failed for longest`),
  failingJobCount: z.number(),
});

export const statusRoutes: Routes = (app, context) => {
  const { db, disk, now } = context;

  app.get(
    '/api/v1/status',
    allow('viewer', 'What keeps the server from its work', { response: { 200: statusSchema } }),
    async ({ workspaceId, caller }) => {
      const rows = await db
        .selectFrom('failures')
        .leftJoin('monitors', 'monitors.id', 'failures.monitorId')
        .selectAll('failures')
        .select((eb) => ['monitors.name', eb.fn.countAll<number>().over().as('total')])
        .where((eb) => {
          const own = eb('failures.workspaceId', '=', workspaceId);
          return caller.admin ? own.or('failures.workspaceId', 'is', null) : own;
        })
        .orderBy('since')
        .limit(MAX_SHOWN)
        .execute();
      const failingJobs = rows.map((row) => ({
        ...row,
        label: JOB_KINDS.find(({ name }) => name === row.kind)?.label ?? row.kind,
        monitor: row.monitorId ? { id: row.monitorId, name: row.name as string } : null,
        gaveUp: row.gaveUp === 1,
        since: iso(row.since),
        retryAt: iso(row.retryAt),
      }));
      return { diskFull: await disk.isFull(), failingJobs, failingJobCount: rows[0]?.total ?? 0 };
    },
  );

  app.post(
    '/api/v1/jobs/retry',
    allow('editor', 'Start the jobs that were given up over now', { response: noContent }),
    async ({ workspaceId, caller }, reply) => {
      await retryGivenUp(db, now(), { workspaceId });
      if (caller.admin) await retryGivenUp(db, now(), { workspaceId: null });
      context.jobs.wake();
      return reply.code(204).send();
    },
  );
};
