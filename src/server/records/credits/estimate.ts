import { matchesVerifierSettings } from '../../../sources/verifier/source.ts';
import type { Context } from '../../store/context.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import { engineSettings } from '../monitors/settings.ts';
import { estimateOf, maxCostOf } from './rules.ts';

/** What a monitor's next run can cost at most, and is likely to. */
export async function costOf(context: Context, monitor: MonitorRow): Promise<{ most: number; estimate: number }> {
  const settings = await engineSettings(context, monitor);
  const most = matchesVerifierSettings(settings) ? maxCostOf(settings) : 0;
  const watch = await context.db.selectFrom('watches').select('links').where('id', '=', monitor.id).executeTakeFirst();
  return { most, estimate: estimateOf(most, watch?.links ?? undefined) };
}
