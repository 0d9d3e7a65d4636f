import type { CheckOptions } from './check.ts';
import type { Report } from './report/types.ts';
import { checkTargets } from './targets.ts';

export type * from './report/types.ts';
export type { Settings } from './settings/schema.ts';
export { UsageError } from './usage-error.ts';
export type { Gap, Kind, Level, Note, Policy, Reason, Verdict } from './vocabulary.ts';
export type { CheckOptions };

/**
 * Checks sites, folders or files, and resolves to the report, also when links are broken or `signal` stops the run.
 * It rejects with a UsageError, before any request, when a target or an option cannot be used.
 */
export function check(targets: string | URL | readonly (string | URL)[], options: CheckOptions = {}): Promise<Report> {
  return checkTargets([targets].flat().map(String), options, {});
}
