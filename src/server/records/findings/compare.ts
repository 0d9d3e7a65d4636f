// Compares one link of a run with what was known of it, page by page. Pure.
import type { Place, ReportLink } from '../../../model/report.ts';
import { groupBy } from '../../../util/group-by.ts';
import { idOf } from '../../store/ids.ts';
import { storable } from '../../store/rows.ts';
import type { CloseReason } from '../../store/schema/enums.ts';
import type { FindingRow, ReferenceRow } from '../../store/schema/findings.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import type { Coverage } from '../pages/coverage.ts';
import { type RunLink, works } from '../pages/report.ts';
import { withFlapping } from './flapping.ts';
import { applyCheck, type CheckContext, closeFinding, passesBySettings, type StoredFinding } from './judge.ts';

export interface RunFacts extends CheckContext {
  startedAt: number;
  coverage: Coverage;
  knownPages: ReadonlyMap<string, unknown>;
}

const PLACES_KEPT = 20;

/** Short enough for PostgreSQL to index, in any script. */
const searchTextOf = (url: string, texts = ''): string =>
  storable(`${url.slice(0, 500)}\n${texts.slice(0, 800)}`)
    .toLowerCase()
    .slice(0, 800);

export const isFinding = (link: ReportLink): boolean => (works(link) ? link.notes.length > 0 : link.verdict !== 'skipped');

/** The starting point for a link that has never failed: a closed finding. */
export const blankFinding = (monitorId: string, link: ReportLink, lastWorked: number | null): FindingRow => ({
  id: idOf(monitorId, link.url),
  monitorId,
  url: storable(link.url),
  observed: toJson(link),
  reason: link.reason,
  group: 'noted',
  state: 'closed',
  kind: 'link',
  search: searchTextOf(link.url),
  count: 0,
  pageCount: 0,
  firstSeen: 0,
  lastChecked: 0,
  lastWorked,
  doubt: null,
  doubtSince: null,
  recheckAt: null,
  flapping: 0,
  flaps: null,
  announced: 0,
  snoozedUntil: null,
  ignoredReason: null,
  closedAt: 0,
  closedAs: null,
});

/** Totals the open references. The kind is `link` if any place is a link. */
function withTotals(finding: FindingRow, open: ReferenceRow[]): FindingRow {
  const places = open.flatMap((ref) => fromJson(ref.places));
  const texts = [...new Set(places.map(({ text }) => text))].join('\n');
  return {
    ...finding,
    count: open.reduce((sum, ref) => sum + ref.count, 0),
    pageCount: open.length,
    kind: (places.find(({ kind }) => kind === 'link') ?? places[0])?.kind ?? 'link',
    search: searchTextOf(finding.url, texts),
  };
}

/** The references on which the run saw the link, and the earlier ones on which it did not. */
function matchPages(
  before: StoredFinding,
  finding: FindingRow,
  places: readonly Place[],
  facts: RunFacts,
): { seen: ReferenceRow[]; unseen: ReferenceRow[] } {
  const unseen = new Map(before.refs.map((ref) => [ref.page, ref]));
  const justBroke = finding.firstSeen === facts.now;
  const seen = [...groupBy(places, ({ page }) => page)].map(([page, onPage]): ReferenceRow => {
    const earlier = justBroke ? undefined : unseen.get(page);
    unseen.delete(page);
    // A page that is new, or that added the link after it broke, has never seen it work.
    const lastWorked = justBroke && facts.knownPages.has(page) ? finding.lastWorked : null;
    return {
      id: idOf(finding.id, page),
      findingId: finding.id,
      monitorId: finding.monitorId,
      state: finding.state,
      group: finding.group,
      kind: finding.kind,
      pageId: idOf(finding.monitorId, page),
      page,
      places: toJson(onPage.slice(0, PLACES_KEPT).map(({ page: _page, ...place }) => place)),
      count: onPage.length,
      firstSeen: earlier?.firstSeen ?? facts.now,
      lastChecked: finding.lastChecked,
      lastWorked: earlier ? earlier.lastWorked : lastWorked,
      closedAt: null,
    };
  });
  return { seen, unseen: [...unseen.values()] };
}

export function closeAll({ finding, refs }: StoredFinding, as: CloseReason, now: number, checkedAt = now): StoredFinding {
  const worked = as === 'works' && { lastChecked: checkedAt, lastWorked: checkedAt };
  return { finding: closeFinding(finding, as, now, checkedAt), refs: refs.map((ref) => ({ ...ref, ...worked, closedAt: now })) };
}

/** Why a finding that is on no page any more is closed. `closings` are the reasons of its last references. */
function closeReasonOf(
  before: FindingRow,
  checked: ReportLink | undefined,
  closings: (CloseReason | undefined)[],
  coverage: Coverage,
): CloseReason {
  // A link that was on no page was named by the settings.
  if (closings.includes('excluded') || (!checked && closings.length === 0)) return 'excluded';
  if (!checked) return 'removed';
  const wasAboutFragment = fromJson(before.observed).notes.includes('missing-fragment');
  return wasAboutFragment && coverage.skipsFragments(checked) ? 'excluded' : 'works';
}

function compareOnce(before: StoredFinding, link: RunLink | undefined, facts: RunFacts): StoredFinding {
  const { now, coverage } = facts;
  const wasNoted = before.finding.group === 'noted';
  // A recheck that began after the run did is newer than the run's result.
  const isNewer = link && link.verdict !== 'skipped' && before.finding.lastChecked <= facts.startedAt;
  const checked = isNewer && !(works(link) && coverage.showsNotice(link)) ? link : undefined;
  if (!checked && before.finding.closedAt !== null) return { ...before, refs: [] };
  if (link && coverage.leavesOut(link)) return closeAll(before, 'excluded', now);
  if (checked && !wasNoted && before.finding.closedAt === null && passesBySettings(before.finding, checked))
    return closeAll(before, 'excluded', now);
  if (checked && !isFinding(checked) && !wasNoted) return closeAll(before, 'works', now, checked.checkedAt);

  const isStillFinding = checked !== undefined && isFinding(checked);
  const finding = isStillFinding ? applyCheck(before.finding, checked, facts) : before.finding;
  // A skipped link lists all its places, not only those that a note is about; a working one lists none.
  const placesUnknown = link !== undefined && !checked && (wasNoted || works(link));
  if (placesUnknown) return { ...before, refs: [] };
  // Nor are places listed for a link that works from every region that answered, and fails only by another's earlier verdict.
  if (isStillFinding && 'regions' in checked && !checked.foundOn) return { finding, refs: [] };

  const { seen, unseen } = matchPages(before, finding, link && (isStillFinding || !checked) ? (link.foundOn ?? []) : [], facts);
  const nowWorks = finding.group === 'noted' && !wasNoted;
  const closings = unseen.map((ref) => (nowWorks ? 'works' : coverage.closingOn(ref.page, finding.url)));
  const open = [...seen, ...unseen.filter((_, at) => !closings[at])];
  // A start page has no references, so only a complete crawl or its own check can close its finding.
  const isConclusive = before.refs.length > 0 || coverage.complete || checked !== undefined;
  if (open.length === 0 && !isStillFinding && isConclusive && (checked || !link))
    return closeAll(before, closeReasonOf(before.finding, checked, closings, coverage), now, checked?.checkedAt);
  return {
    finding: withTotals(finding, open),
    refs: [...seen, ...unseen.filter((_, at) => closings[at]).map((ref) => ({ ...ref, closedAt: now }))],
  };
}

/** The finding after the run, and the references that changed. `link` is undefined when the run did not come upon it. */
export const compareWithRun = (before: StoredFinding, link: RunLink | undefined, facts: RunFacts): StoredFinding =>
  withFlapping(before, compareOnce(before, link, facts), facts);
