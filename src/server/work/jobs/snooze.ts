import { monitorsDue } from '../../records/findings/due.ts';
import { triageFindings } from '../../records/findings/triage.ts';
import { reconcileMonitor } from '../../records/incidents/reconcile.ts';
import { withMonitor } from '../../records/monitors/lock.ts';
import type { JobKind } from '../../store/queue/jobs.ts';
import type { Db } from '../../store/schema/tables.ts';

const overdue = (db: Db, now: number) => db.selectFrom('findings').where('snoozedUntil', '<=', now);

/** Ends the snoozes that have run out. */
export const snoozeJob: JobKind = {
  concurrency: () => 1,
  due: ({ db, now }, limit) => monitorsDue(db, 'snoozedUntil', now(), limit),
  async work(context, id) {
    await withMonitor(context, id, async (trx, monitor) => {
      const findings = await overdue(trx, context.now()).select('id').where('monitorId', '=', id).execute();
      await triageFindings(
        trx,
        id,
        findings.map((finding) => finding.id),
        { action: 'reopen' },
        context.now(),
      );
      await reconcileMonitor(context, trx, monitor);
    });
  },
};
