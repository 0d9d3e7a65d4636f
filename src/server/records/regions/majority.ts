// What the regions' answers about one link come to. Pure.
import type { Place, ReportLink } from '../../../model/report.ts';
import type { RegionVerdict } from '../../store/schema/findings.ts';
import { DAY } from '../../store/time.ts';

export interface RegionalLink extends ReportLink {
  /** Left out where there is nothing to tell: the link works, without a note. */
  regions?: RegionVerdict[];
}

/** A link as one region's crawl reported it. */
export interface Sighting {
  region: string;
  link: ReportLink;
  checkedAt: string;
}

/** What a finding holds from earlier checks, and how far a region that cannot judge now is taken at its earlier word. */
export interface Earlier {
  answers: RegionVerdict[];
  now: number;
  /** A run lets them go once another region has changed its mind. A recheck never does. */
  yields: boolean;
}

/** Long enough to bridge one missed run of a daily monitor. */
const STANDS_FOR = 2 * DAY;

const fails = ({ verdict }: Pick<RegionVerdict, 'verdict'>): boolean => verdict === 'broken';
const passes = ({ verdict }: Pick<RegionVerdict, 'verdict'>): boolean => verdict === 'ok' || verdict === 'redirect';
const judges = (answer: RegionVerdict): boolean => fails(answer) || passes(answer);
const namesOf = (answers: RegionVerdict[]): string[] => answers.map(({ region }) => region);

export const listed = (names: string[], type: Intl.ListFormatType = 'conjunction'): string =>
  new Intl.ListFormat('en-GB', { type }).format(names);

/** The regions from which a link is broken, if it works from another. */
export const brokenOnlyFrom = (answers: RegionVerdict[] = []): string[] =>
  answers.some(passes) ? namesOf(answers.filter(fails)) : [];

/** A second region's failure is as good as a second check. */
export const failsInTwo = (answers: RegionVerdict[] = []): boolean => answers.filter(fails).length >= 2;

/** Without this, a worker's absence would change the majority, and its return would change it back. */
function withEarlier(fresh: RegionVerdict[], { answers, now, yields }: Earlier): RegionVerdict[] {
  const judged = new Map(fresh.filter(judges).map((answer) => [answer.region, fails(answer)]));
  const standing = answers.filter((answer) => judges(answer) && now - Date.parse(answer.checkedAt) < STANDS_FOR);
  const changedMind = standing.some((answer) => judged.get(answer.region) === !fails(answer));
  if (judged.size === 0 || (yields && changedMind)) return fresh;
  const kept = standing.filter(({ region }) => !judged.has(region));
  return [...fresh.filter(({ region }) => !namesOf(kept).includes(region)), ...kept];
}

/** Only a link that does not work lists all its places. A page that several regions read counts once. */
function placesOf(links: ReportLink[]): Partial<ReportLink> {
  const lists = links.flatMap((link) => (passes(link) || !link.foundOn ? [] : [link.foundOn]));
  const pages = new Set<string>();
  const foundOn = lists.flatMap((places): Place[] => {
    const more = places.filter(({ page }) => !pages.has(page));
    for (const { page } of more) pages.add(page);
    return more;
  });
  return lists.length > 0 ? { foundOn, count: foundOn.length, pageCount: pages.size } : { foundOn: undefined };
}

/**
 * Broken when more than half of the regions that could judge it say so. When fewer do, it is unverified, and says from where
 * it is broken. Among equals, the first sighting speaks.
 */
export function byMajority(sightings: Sighting[], earlier: Earlier): RegionalLink {
  const links = sightings.map(({ link }) => link);
  const fresh = sightings.map(({ region, checkedAt, link: { verdict, reason, status, evidence } }) => ({
    ...{ region, verdict, reason, status, evidence, checkedAt },
  }));
  const answers = withEarlier(fresh, earlier);
  const regions = answers.toSorted((one, other) => (one.region < other.region ? -1 : 1));
  const failure = answers.find(fails);
  const chosen = (links.find(fails) ??
    links.find(passes) ??
    links.find(({ verdict }) => verdict !== 'skipped') ??
    links[0]) as ReportLink;
  const wasRead = links.some(({ read, finalUrl }) => read && finalUrl === chosen.finalUrl);
  const link: ReportLink = wasRead ? { ...chosen, read: true } : chosen;
  if (!failure && passes(link)) return link.notes.length > 0 ? { ...link, regions } : link;
  if (!failure) return { ...link, ...placesOf(links), regions };

  const failing = regions.filter(fails);
  const passing = regions.filter(passes);
  const where = `Broken only from ${listed(namesOf(failing))}; it works from ${listed(namesOf(passing))}. `;
  return {
    ...link,
    ...placesOf(links),
    verdict: failing.length > passing.length ? 'broken' : 'unverified',
    reason: failure.reason,
    status: failure.status,
    evidence: `${passing.length > 0 ? where : ''}${failure.evidence ?? ''}`,
    regions,
  };
}
