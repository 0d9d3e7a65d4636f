import { groupBy } from '../../../util/group-by.ts';
import { maskStoredUrls } from './4-mask-urls.ts';
import { index, maybeNumber, maybePartOf, maybeText, number, table, text } from './statements.ts';
import { type AnyDb, eachBatch, type Step } from './steps.ts';

const add = (table: string, column: string, type: string): string => `alter table ${table} add column "${column}" ${type}`;
const zero = `${number} default 0`;

async function fillReasons(db: AnyDb): Promise<void> {
  await eachBatch(db, 'findings', async (findings) => {
    for (const [reason, rows] of groupBy(findings, ({ observed }) => JSON.parse(observed as string).reason as string)) {
      const ids = rows.map(({ id }) => id as string);
      await db.updateTable('findings').set({ reason }).where('id', 'in', ids).execute();
    }
  });
}

/** From each monitor's latest run that read a page. */
async function fillLandings(db: AnyDb): Promise<void> {
  const latest = new Map<string, string[]>();
  await eachBatch(db, 'runs', async (runs) => {
    for (const { monitorId, summary, details } of runs) {
      if (summary && details && JSON.parse(summary as string).pages > 0)
        latest.set(monitorId as string, JSON.parse(details as string).site);
    }
  });
  for (const [id, site] of latest)
    await db
      .updateTable('monitors')
      .set({ landings: JSON.stringify(site) })
      .where('id', '=', id)
      .execute();
}

// biome-ignore format: a table reads best in a few lines, with its indexes below
export const FOURTH: Step[] = [
  add('passes', 'userId', maybePartOf('users')),
  add('passes', 'tokenId', maybePartOf('tokens')),
  add('shares', 'badge', `${text} default ''`),
  'update shares set badge = hash',
  index('shares', ['badge'], { unique: true }),
  add('deliveries', 'recipients', maybeText),
  table('failures', {
    kind: text, subject: text, region: maybeText, workspaceId: maybePartOf('workspaces'), monitorId: maybePartOf('monitors'),
    attempts: number, gaveUp: number, error: text, since: number, retryAt: number,
  }),

  add('monitors', 'outline', maybeText),
  add('monitors', 'narrowedAt', zero),
  add('monitors', 'viewChangedAt', zero),
  add('links', 'placeholderSince', maybeNumber),
  add('runs', 'leftOut', zero),
  add('findings', 'flapping', zero),
  add('findings', 'flaps', maybeText),

  add('monitors', 'status', `${text} default 'new'`),
  `update monitors set status = case attention
    when 0 then 'cannot-check' when 1 then 'broken' when 2 then 'likely-broken' when 3 then 'new' else 'ok' end`,
  'drop index "monitors_workspaceId_attention"',
  'alter table monitors drop column attention',
  index('monitors', ['workspaceId', 'status']),
  add('monitors', 'landings', `${text} default '[]'`),
  add('findings', 'reason', `${text} default ''`),

  fillLandings,
  fillReasons,
  maskStoredUrls,
];
