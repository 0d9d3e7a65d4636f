import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely';
import type { z } from 'zod';
import type { Context } from '../context.ts';
import { fromJson } from '../db/json.ts';
import { holds } from '../db/rows.ts';
import type { Db, FindingRow, ReferenceRow, Tables } from '../db/tables.ts';
import type { Key, Order } from '../http/paging.ts';
import { found } from '../http/problem.ts';
import { FINDING_STATES, GROUPS } from '../nouns.ts';
import { brokenOnlyFrom } from '../regions/majority.ts';
import { iso, isoOrNull } from '../time.ts';
import { canRecheck, isProbablyDead } from './judge.ts';
import type { Filter, Finding, Reference, sortSchema } from './schemas.ts';

const PAGES_SHOWN = 10;

const firstSeen: Key = [sql.ref('firstSeen'), 'number'];
const pageCount: Key = [sql.ref('pageCount'), 'number'];
const id: Key = [sql.ref('id'), 'string'];

export const ORDERS: Record<z.infer<typeof sortSchema>, Order> = {
  newest: { direction: 'desc', keys: [firstSeen, pageCount, id] },
  widespread: { direction: 'desc', keys: [pageCount, firstSeen, id] },
  url: { direction: 'asc', keys: [[sql.ref('search'), 'string'], id] },
};

export async function getFinding(db: Db, workspaceId: string, id: string): Promise<FindingRow> {
  const findings = db.selectFrom('findings').innerJoin('monitors', 'monitors.id', 'findings.monitorId').selectAll('findings');
  return found(await findings.where('workspaceId', '=', workspaceId).where('findings.id', '=', id).executeTakeFirst(), 'finding');
}

/** The part of a filter that holds for a finding and for its references alike. */
export function standing({ state, group, kind, run }: Filter): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'findings'>();
  return eb.and([
    eb('state', 'in', state ?? (run ? FINDING_STATES : ['open'])),
    eb('group', 'in', group ?? GROUPS.filter((each) => run || each !== 'noted')),
    ...(kind ? [eb('kind', kind === 'links' ? '=' : '!=', 'link')] : []),
  ]);
}

/** A monitor's findings that match, with no columns selected yet. */
export function findingsOf(db: Db, monitorId: string, filter: Filter) {
  const { state, search, page, run, change } = filter;
  let query = db.selectFrom('findings').where('findings.monitorId', '=', monitorId).where(standing(filter));
  if (search) query = query.where(holds(sql.ref('search'), search));
  if (page) {
    const onPage = db.selectFrom('refs').select('findingId').where('refs.monitorId', '=', monitorId).where('pageId', '=', page);
    query = query.where('findings.id', 'in', state?.includes('closed') ? onPage : onPage.where('refs.closedAt', 'is', null));
  }
  if (run) {
    const changes = db.selectFrom('changes').select('findingId').where('runId', '=', run);
    query = query.where('findings.id', 'in', change ? changes.where('change', '=', change) : changes);
  }
  return query;
}

/** The references that a finding has, or had when it closed. */
export const referencesOf = (db: Db, { id, closedAt }: FindingRow) =>
  db
    .selectFrom('refs')
    .selectAll()
    .where('findingId', '=', id)
    .where('closedAt', closedAt === null ? 'is' : '=', closedAt);

const historyOf = ({ firstSeen, lastChecked, lastWorked }: FindingRow | ReferenceRow) => ({
  firstSeen: iso(firstSeen),
  lastChecked: iso(lastChecked),
  lastWorked: isoOrNull(lastWorked),
});

export const showReference = (row: ReferenceRow): Reference => ({
  ...row,
  ...historyOf(row),
  places: fromJson(row.places),
  closedAt: isoOrNull(row.closedAt),
});

export function showFinding(row: FindingRow, refs: ReferenceRow[], now: number): Finding {
  const observed = fromJson(row.observed);
  const awaiting = row.group === 'awaiting';
  return {
    ...observed,
    ...(awaiting && { verdict: 'unverified', reason: 'awaiting-confirmation' }),
    ...historyOf(row),
    id: row.id,
    monitorId: row.monitorId,
    state: row.state,
    group: row.group,
    kind: row.kind,
    count: row.count,
    pageCount: row.pageCount,
    foundOn: refs.flatMap((ref) => fromJson(ref.places).map((place) => ({ page: ref.page, ...place, ...historyOf(ref) }))),
    regions: observed.regions ?? [],
    brokenOnlyFrom: brokenOnlyFrom(observed.regions),
    suspected: awaiting ? observed.reason : null,
    doubt: row.doubt,
    flapping: row.flapping === 1 && row.closedAt === null,
    probablyDead: isProbablyDead(row),
    canRecheck: canRecheck(row),
    rechecking: row.recheckAt !== null && row.recheckAt <= now,
    recheckAt: isoOrNull(row.recheckAt),
    snoozedUntil: isoOrNull(row.snoozedUntil),
    ignoredReason: row.ignoredReason,
    closedAt: isoOrNull(row.closedAt),
    closedAs: row.closedAs,
  };
}

/** The first `most` references of each. Those on few pages share one query, and each of the others costs no more than it shows. */
export async function firstReferences(db: Db, rows: FindingRow[], most: number): Promise<Map<string, ReferenceRow[]>> {
  const refs = new Map<string, ReferenceRow[]>(rows.map((row) => [row.id, []]));
  const isSmall = (row: FindingRow): boolean => row.closedAt === null && row.pageCount <= most;
  const small = rows.filter(isSmall).map((row) => row.id);
  if (small.length > 0) {
    const all = await db.selectFrom('refs').selectAll().where('findingId', 'in', small).where('closedAt', 'is', null).execute();
    for (const ref of all) refs.get(ref.findingId)?.push(ref);
  }
  for (const row of rows) if (!isSmall(row)) refs.set(row.id, await referencesOf(db, row).orderBy('id').limit(most).execute());
  for (const list of refs.values()) list.sort((one, other) => (one.page < other.page ? -1 : 1));
  return refs;
}

export async function showFindings({ db, now }: Context, rows: FindingRow[]): Promise<Finding[]> {
  const refs = await firstReferences(db, rows, PAGES_SHOWN);
  return rows.map((row) => showFinding(row, refs.get(row.id) ?? [], now()));
}
