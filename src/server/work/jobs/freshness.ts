// How old an answer of the verifier may be for a run.

import { withMonitor } from '../../records/monitors/lock.ts';
import { intervalOf } from '../../records/monitors/schedule.ts';
import type { Context } from '../../store/context.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { RunRow } from '../../store/schema/runs.ts';
import type { AskOptions } from '../verifier/ask.ts';

/**
 * A manual run uses no earlier answer. Other runs use answers from the last half of their interval, so never the previous
 * run's. For an open finding the answer must be newer than its last check, and for an unconfirmed one it must be new.
 */
export async function freshnessFor(
  context: Context,
  run: Pick<RunRow, 'trigger'>,
  monitor: MonitorRow,
): Promise<NonNullable<AskOptions['since']>> {
  const startedAt = context.now();
  if (run.trigger === 'manual') return () => startedAt;
  // Under the monitor's lock, so that a finding which the link watch is just storing is among them.
  const findings = await withMonitor(context, monitor.id, (trx) =>
    trx
      .selectFrom('findings')
      .select(['url', 'group', 'lastChecked'])
      .where('monitorId', '=', monitor.id)
      .where('state', '!=', 'closed')
      .where('group', '!=', 'noted')
      .execute(),
  );
  const oldest = Math.floor(startedAt - intervalOf(monitor, startedAt) / 2);
  const times = new Map(
    findings?.map(({ url, group, lastChecked }) => [url, group === 'awaiting' ? startedAt : lastChecked + 1]),
  );
  return (url) => Math.max(oldest, times.get(url) ?? 0);
}
