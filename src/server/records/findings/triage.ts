// What people do with findings: recheck, snooze, ignore and reopen.
import { toMilliseconds } from '../../../model/settings/values.ts';
import { batches } from '../../store/rows.ts';
import type { FindingRow } from '../../store/schema/findings.ts';
import type { Db } from '../../store/schema/tables.ts';
import { canRecheck, changed } from './judge.ts';
import { saveKnown } from './record.ts';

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

/** Resolves to the number of findings that the action applied to, or to undefined if one of them is not the monitor's. */
export async function applyTo(
  trx: Db,
  monitorId: string,
  ids: string[],
  triage: Triage,
  now: number,
): Promise<number | undefined> {
  let count = 0;
  for (const batch of batches([...new Set(ids)])) {
    const findings = (await trx.selectFrom('findings').selectAll().where('id', 'in', batch).execute()).filter(
      (row) => row.monitorId === monitorId,
    );
    if (findings.length < batch.length) return undefined;
    const results = findings.flatMap((finding) => triaged(finding, triage, now) ?? []);
    await saveKnown(
      trx,
      results.map((finding) => ({ finding, refs: [] })),
    );
    count += results.length;
  }
  return count;
}

export type Triage = { action: 'recheck' | 'reopen' } | { action: 'snooze'; for: string } | { action: 'ignore'; reason: string };
