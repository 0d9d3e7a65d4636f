export type * from './report/types.ts';
export type { Settings } from './settings/schema.ts';
export { UsageError } from './usage-error.ts';
export type { Gap, Kind, Level, Note, Policy, Reason, Verdict } from './vocabulary.ts';
