import { withMonitor } from '../../records/monitors/lock.ts';
import { nextRunAfter } from '../../records/monitors/schedule.ts';
import { queueRun } from '../../records/runs/queue.ts';
import type { JobKind } from '../../store/queue/jobs.ts';

/** Queues a run for each monitor whose time has come. */
export const scheduleJob: JobKind = {
  concurrency: () => 8,
  async due({ db, now }, limit) {
    const monitors = await db
      .selectFrom('monitors')
      .select('id')
      .where('nextRunAt', '<=', now())
      .orderBy('nextRunAt')
      .limit(limit)
      .execute();
    return monitors.map(({ id }) => id);
  },
  async work(context, id) {
    await withMonitor(context, id, async (trx, monitor) => {
      const now = context.now();
      if (monitor.nextRunAt === null || monitor.nextRunAt > now) return;
      await queueRun(trx, id, 'schedule', now);
      await trx
        .updateTable('monitors')
        .set({ nextRunAt: nextRunAfter(id, monitor, now) })
        .where('id', '=', id)
        .execute();
    });
  },
};
