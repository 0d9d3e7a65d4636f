import { fromJson } from '../db/json.ts';
import type { RunRow } from '../db/tables.ts';
import { ACTIVE, type PartState } from '../nouns.ts';
import { iso, isoOrNull } from '../time.ts';
import type { Part, Run, RunBrief } from './schemas.ts';

function showParts({ regions, state }: RunRow): Part[] {
  const wasCut = (part: Part): boolean => state === 'cancelled' && (ACTIVE as PartState[]).includes(part.state);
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
