import { ACTIVE, type PartState } from '../../store/schema/enums.ts';
import { fromJson } from '../../store/schema/json.ts';
import type { RegionRun, RunRow } from '../../store/schema/runs.ts';
import { iso, isoOrNull } from '../../store/time.ts';
import type { Run, RunBrief } from '../schemas/runs.ts';

function showParts({ regions, state }: RunRow): RegionRun[] {
  const wasCut = (part: RegionRun): boolean => state === 'cancelled' && (ACTIVE as PartState[]).includes(part.state);
  return (fromJson(regions) ?? []).map((part) => (wasCut(part) ? { ...part, state: 'cancelled', progress: null } : part));
}

export const showRunBrief = (row: RunRow): RunBrief => ({
  id: row.id,
  monitorId: row.monitorId,
  state: row.state,
  trigger: row.trigger,
  summary: fromJson(row.summary),
  sentence: row.sentence,
  progress: fromJson(row.progress),
  regions: showParts(row),
  added: row.added,
  fixed: row.fixed,
  leftOut: row.leftOut,
  queuedAt: iso(row.queuedAt),
  startedAt: isoOrNull(row.startedAt),
  finishedAt: isoOrNull(row.finishedAt),
});

export const showRun = (row: RunRow): Run => ({
  ...showRunBrief(row),
  site: [],
  notices: [],
  notChecked: [],
  problem: null,
  ...fromJson(row.details),
});
