// How old an answer of the verifier may be for a run.

import { withMonitor } from '../../records/monitors/lock.ts';
import { intervalOf } from '../../records/monitors/schedule.ts';
import type { Context } from '../../store/context.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { RunRow } from '../../store/schema/runs.ts';
import type { Asker } from '../verifier/ask.ts';

/**
 * A run that somebody started asks anew. Any other takes answers from the last half of its interval, so never those of the run
 * before it. An open finding is moved only by a request that is newer than its last check, and confirmed only by a new one.
 */
export async function freshnessFor(
  context: Context,
  run: Pick<RunRow, 'trigger'>,
  monitor: MonitorRow,
): Promise<NonNullable<Asker['since']>> {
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
