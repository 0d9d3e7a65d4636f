import { type Expression, expressionBuilder, type SqlBool, sql } from 'kysely';
import type { z } from 'zod';
import { asUnconfirmed } from '../../records/findings/confirmation.ts';
import { canRecheck, isProbablyDead } from '../../records/findings/judge.ts';
import {
  firstReferences,
  HOLDER_KEY,
  mainRegionOf,
  onItsPage,
  referencesOf,
  storedUnder,
} from '../../records/findings/references.ts';
import { brokenOnlyFrom } from '../../records/regions/majority.ts';
import type { Context } from '../../store/context.ts';
import { contains } from '../../store/rows.ts';
import { FINDING_STATES, GROUPS } from '../../store/schema/enums.ts';
import type { FindingRow, ReferenceRow } from '../../store/schema/findings.ts';
import { fromJson } from '../../store/schema/json.ts';
import type { Db, Tables } from '../../store/schema/tables.ts';
import { folded } from '../../store/search-text.ts';
import { iso, isoOrNull } from '../../store/time.ts';
import { type Key, mapPage, type Order, type Page, type PageQuery, pageOf } from '../http/paging.ts';
import type { Filter, Finding, Matches, Reference, sortSchema } from '../schemas/findings.ts';

const PAGES_SHOWN = 10;
const PLACES_SHOWN = 20;

const firstSeen: Key = [sql.ref('firstSeen'), 'number'];
const pageCount: Key = [sql.ref('pageCount'), 'number'];
const id: Key = [sql.ref('id'), 'string'];

export const ORDERS: Record<z.infer<typeof sortSchema>, Order> = {
  newest: { direction: 'desc', keys: [firstSeen, pageCount, id] },
  widespread: { direction: 'desc', keys: [pageCount, firstSeen, id] },
  url: { direction: 'asc', keys: [[sql.ref('search'), 'string'], id] },
};

const BY_REFERENCE: Order = {
  direction: 'asc',
  keys: [
    [sql.ref('refs.id'), 'string'],
    [HOLDER_KEY, 'string'],
  ],
};

export const pageOfReferences = async (db: Db, finding: FindingRow, query: PageQuery): Promise<Page<ReferenceRow>> =>
  mapPage(await pageOf(referencesOf(db, finding), BY_REFERENCE, query), (row) => onItsPage(row, finding));

/** The conditions of a filter that apply to findings and references alike. */
export function sharedConditions({ state, group, kind, run }: Filter): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'findings'>();
  return eb.and([
    eb('state', 'in', state ?? (run ? FINDING_STATES : ['open'])),
    eb('group', 'in', group ?? GROUPS.filter((each) => run || each !== 'noted')),
    ...(kind ? [eb('kind', kind === 'links' ? '=' : '!=', 'link')] : []),
  ]);
}

/** Most findings are searched in an index alone. Only those with long texts have their rows read. */
function matchesSearch(db: Db, monitorId: string, text: string): Expression<SqlBool> {
  const long = db
    .selectFrom('findings')
    .select('id')
    .where('monitorId', '=', monitorId)
    .where('longSearch', 'is not', null)
    .where(contains(sql.ref('longSearch'), text));
  return sql`(${contains(sql.ref('search'), text)} or findings.id in ${long})`;
}

/** A monitor's findings that match, with no columns selected yet. */
export function findingsOf(db: Db, monitorId: string, filter: Filter) {
  const { state, search, page, run, change } = filter;
  let query = db.selectFrom('findings').where('findings.monitorId', '=', monitorId).where(sharedConditions(filter));
  if (search) query = query.where(matchesSearch(db, monitorId, folded(search)));
  if (page) {
    const onPage = db
      .selectFrom('refs')
      .select('findingId')
      .where('refs.monitorId', '=', monitorId)
      .where('pageId', 'in', storedUnder(db, page));
    query = query.where('findings.id', 'in', state?.includes('closed') ? onPage : onPage.where('refs.closedAt', 'is', null));
  }
  if (run) {
    const changes = db.selectFrom('changes').select('findingId').where('runId', '=', run);
    query = query.where('findings.id', 'in', change ? changes.where('change', '=', change) : changes);
  }
  return query;
}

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

export function showPlaces(ref: ReferenceRow): Finding['foundOn'] {
  const history = historyOf(ref);
  return fromJson(ref.places).map((place) => ({ page: ref.page, ...place, ...history }));
}

function showRecheck({ recheck }: FindingRow): Finding['recheck'] {
  const { result, pagesRead = 0, isQueued = false } = fromJson(recheck) ?? {};
  return result ? { result, pagesRead, isQueued } : null;
}

export function showFinding(row: FindingRow, refs: ReferenceRow[], now: number): Finding {
  const observed = fromJson(row.observed);

  // In V8, fields that follow a leading spread are ten times as slow to add.
  return {
    id: row.id,
    ...observed,
    suspected: null,
    ...(row.group === 'awaiting' && asUnconfirmed(observed)),
    ...historyOf(row),
    monitorId: row.monitorId,
    state: row.state,
    group: row.group,
    kind: row.kind,
    image: row.image,
    count: row.count,
    pageCount: row.pageCount,
    foundOn: refs.flatMap((ref) => showPlaces(ref).slice(0, PLACES_SHOWN)),
    mainRegion: null,
    regions: observed.regions ?? [],
    brokenOnlyFrom: brokenOnlyFrom(observed.regions),

    doubt: row.doubt,
    flapping: row.flapping === 1 && row.closedAt === null,
    probablyDead: isProbablyDead(row),
    canRecheck: canRecheck(row),
    recheck: showRecheck(row),
    rechecking: row.recheckAt !== null && row.recheckAt <= now,
    recheckAt: isoOrNull(row.recheckAt),
    snoozedUntil: isoOrNull(row.snoozedUntil),
    ignoredReason: row.ignoredReason,
    closedAt: isoOrNull(row.closedAt),
    closedAs: row.closedAt === null ? null : row.closedAs,
  };
}

export async function showFindings({ db, now }: Context, rows: FindingRow[]): Promise<Finding[]> {
  const refs = await firstReferences(db, rows, PAGES_SHOWN);
  const findings: Finding[] = [];
  for (const row of rows) {
    const first = refs.get(row.id) ?? [];
    findings.push({ ...showFinding(row, first, now()), mainRegion: await mainRegionOf(db, row, first) });
  }
  return findings;
}

export async function countMatches(db: Db, monitorId: string, filter: Filter): Promise<Matches> {
  const rows = await findingsOf(db, monitorId, filter)
    .select((eb) => ['state', 'kind', eb.fn.countAll<number>().as('count')])
    .groupBy(['state', 'kind'])
    .execute();
  const matches = { all: 0, links: 0, media: 0, closed: 0 };
  for (const { state, kind, count } of rows) {
    matches.all += count;
    matches[kind === 'link' ? 'links' : 'media'] += count;
    if (state === 'closed') matches.closed += count;
  }
  return matches;
}
