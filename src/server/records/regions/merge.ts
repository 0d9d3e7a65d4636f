// Makes one report of several regions' reports.
import { tally, worstFirst } from '../../../model/summary.ts';
import type { RegionVerdict } from '../../store/schema/findings.ts';
import { fromJson } from '../../store/schema/json.ts';
import type { Db } from '../../store/schema/tables.ts';
import { iso } from '../../store/time.ts';
import { startFailed } from '../pages/coverage.ts';
import type { RunReport } from '../pages/report.ts';
import { byMajority, type Earlier, type Sighting } from './majority.ts';

export interface RegionReport {
  region: string;
  report: RunReport;
}

export type History = Omit<Earlier, 'answers'> & { answers: ReadonlyMap<string, RegionVerdict[]> };

/** By URL, what these regions last said of a monitor's findings. */
export async function earlierAnswers(db: Db, monitorId: string, regions: string[]): Promise<History['answers']> {
  const findings = await db
    .selectFrom('findings')
    .select(['url', 'observed'])
    .where('monitorId', '=', monitorId)
    .where('state', '!=', 'closed')
    .where('group', '!=', 'noted')
    .execute();
  const named = (answers: RegionVerdict[] = []): RegionVerdict[] => answers.filter(({ region }) => regions.includes(region));
  return new Map(findings.map(({ url, observed }) => [url, named(fromJson(observed).regions)]));
}

const obstacleOf = ({ problem, loss }: RunReport): { message: string } | undefined => problem ?? loss;
const sightOf = (report: RunReport): number =>
  obstacleOf(report) ? 0 : startFailed(report) ? 1 : report.summary.complete ? 3 : 2;

/** The region that saw most of the site speaks for the run as a whole, so it has a problem only if all have. Pure. */
export function mergeReports(reports: [RegionReport, ...RegionReport[]], history: History): RunReport {
  const bestFirst = reports.toSorted(
    ({ report: one }, { report: other }) => sightOf(other) - sightOf(one) || other.summary.pages - one.summary.pages,
  );
  const best = (bestFirst[0] as RegionReport).report;
  const byUrl = new Map<string, Sighting[]>();
  for (const { region, report } of bestFirst) {
    for (const link of report.links) {
      const checkedAt = link.checkedAt ? iso(link.checkedAt) : report.startedAt;
      byUrl.set(link.url, [...(byUrl.get(link.url) ?? []), { region, link, checkedAt }]);
    }
  }
  const links = [...byUrl]
    .map(([url, sightings]) => byMajority(sightings, { ...history, answers: history.answers.get(url) ?? [] }))
    .sort(worstFirst);
  const summaries = reports.map(({ report }) => report.summary);
  const problems = reports.flatMap(({ region, report }) => {
    const obstacle = obstacleOf(report);
    return obstacle && !obstacleOf(best) ? [`From ${region}: ${obstacle.message}`] : [];
  });
  return {
    ...best,
    links,
    notices: [...new Set(bestFirst.flatMap(({ report }) => report.notices)), ...problems],
    summary: {
      ...best.summary,
      // After a loss, the list of links holds only the failures.
      ...(!best.loss && tally(links)),
      ...(best.summary.health === null && { health: null }),
      seconds: Math.max(...summaries.map(({ seconds }) => seconds)),
      requests: summaries.reduce((sum, { requests }) => sum + requests, 0),
    },
  };
}
