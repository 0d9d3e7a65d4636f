import { fromJson } from '../db/json.ts';
import type { RunRow } from '../db/tables.ts';
import { iso, isoOrNull } from '../time.ts';
import type { Run, RunBrief } from './schemas.ts';

export const showRunBrief = (row: RunRow): RunBrief => ({
  id: row.id,
  monitorId: row.monitorId,
  state: row.state,
  trigger: row.trigger,
  summary: fromJson(row.summary),
  sentence: row.sentence,
  progress: fromJson(row.progress),
  added: row.added,
  fixed: row.fixed,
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
