import { maybeNumber, maybeText, number } from './statements.ts';

const add = (table: string, column: string, type: string): string => `alter table ${table} add column "${column}" ${type}`;
const zero = `${number} default 0`;

export const FINDINGS = [
  add('monitors', 'outline', maybeText),
  add('monitors', 'narrowedAt', zero),
  add('monitors', 'viewChangedAt', zero),
  add('links', 'placeholderSince', maybeNumber),
  add('runs', 'leftOut', zero),
  add('findings', 'flapping', zero),
  add('findings', 'flaps', maybeText),
];
