// What people do with findings: recheck, snooze, ignore and reopen.
import { toMilliseconds } from '../../model/settings/values.ts';
import type { Context } from '../context.ts';
import { batches } from '../db/rows.ts';
import type { Db, FindingRow } from '../db/tables.ts';
import { badField } from '../http/problem.ts';
import { settle } from '../incidents/settle.ts';
import type { JobKind } from '../jobs/jobs.ts';
import { withMonitor } from '../monitors/queries.ts';
import { monitorsDue } from './due.ts';
import { canRecheck, changed } from './judge.ts';
import { saveKnown } from './record.ts';
import type { Triage } from './schemas.ts';

/** Undefined when the action does not apply. What comes back from being set aside is news again. Pure. */
export function triaged(finding: FindingRow, triage: Triage, now: number): FindingRow | undefined {
  switch (triage.action) {
    case 'recheck':
      return canRecheck(finding) ? changed(finding, { recheckAt: now }) : undefined;
    case 'snooze':
      return changed(finding, { snoozedUntil: now + Math.round(toMilliseconds(triage.for)), ignoredReason: null, announced: 0 });
    case 'ignore':
      return changed(finding, { snoozedUntil: null, ignoredReason: triage.reason, announced: 0 });
    case 'reopen':
      return changed(finding, { snoozedUntil: null, ignoredReason: null });
  }
}

async function applyTo(trx: Db, monitorId: string, ids: string[], triage: Triage, now: number): Promise<number> {
  let count = 0;
  for (const batch of batches([...new Set(ids)])) {
    const findings = (await trx.selectFrom('findings').selectAll().where('id', 'in', batch).execute()).filter(
      (row) => row.monitorId === monitorId,
    );
    if (findings.length < batch.length) throw badField('ids', 'holds one that is not a finding of this monitor');
    const results = findings.flatMap((finding) => triaged(finding, triage, now) ?? []);
    await saveKnown(
      trx,
      results.map((finding) => ({ finding, refs: [] })),
    );
    count += results.length;
  }
  return count;
}

/** Resolves to the number of findings that the action applied to. */
export async function applyTriage(context: Context, monitorId: string, ids: string[], triage: Triage): Promise<number> {
  const count = await withMonitor(context, monitorId, async (trx, monitor) => {
    const applied = await applyTo(trx, monitorId, ids, triage, context.now());
    await settle(context, trx, monitor);
    return applied;
  });
  return count ?? 0;
}

const overdue = (db: Db, now: number) => db.selectFrom('findings').where('snoozedUntil', '<=', now);

/** Ends the snoozes that have run out. */
export const snoozeJob: JobKind = {
  concurrency: () => 1,
  due: ({ db, now }, limit) => monitorsDue(db, 'snoozedUntil', now(), limit),
  async work(context, id) {
    await withMonitor(context, id, async (trx, monitor) => {
      const findings = await overdue(trx, context.now()).select('id').where('monitorId', '=', id).execute();
      await applyTo(
        trx,
        id,
        findings.map((finding) => finding.id),
        { action: 'reopen' },
        context.now(),
      );
      await settle(context, trx, monitor);
    });
  },
};
