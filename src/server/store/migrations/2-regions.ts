import { index, maybeNumber, maybeText, number, partOf, table, text } from './statements.ts';

// biome-ignore format: a table reads best in a few lines, with its indexes below
export const REGIONS = [
  `alter table monitors add column regions ${text} default '[]'`,
  `alter table runs add column regions ${maybeText}`,
  table('workers', { region: text, capacity: number, since: number, seenAt: number, stopped: number }),
  table('parts', {
    runId: partOf('runs'), region: text, state: text, attempt: number, crashes: number, progress: maybeText, summary: maybeText,
    sentence: maybeText, report: maybeText,
  }),
  index('parts', ['runId', 'region']),
  table('asks', {
    monitorId: partOf('monitors'), region: text, createdAt: number, since: number, answeredAt: maybeNumber, links: text,
    report: maybeText,
  }),
  index('asks', ['region', 'answeredAt']),
];
