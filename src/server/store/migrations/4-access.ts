import { index, maybePartOf, maybeText, number, table, text } from './statements.ts';

// biome-ignore format: a table reads best in a few lines, with its indexes below
export const ACCESS = [
  `alter table passes add column "userId" ${maybePartOf('users')}`,
  `alter table passes add column "tokenId" ${maybePartOf('tokens')}`,
  `alter table shares add column badge ${text} default ''`,
  'update shares set badge = hash',
  index('shares', ['badge'], { unique: true }),
  `alter table deliveries add column recipients ${maybeText}`,
  table('failures', {
    kind: text, subject: text, region: maybeText, workspaceId: maybePartOf('workspaces'), monitorId: maybePartOf('monitors'),
    attempts: number, gaveUp: number, error: text, since: number, retryAt: number,
  }),
];
