// The last step of a run: what each faulty link should lead to. It reads no local file, so the server can use it too.

import type { Report, ReportLink } from '../../model/report.ts';
import type { Engine } from '../run.ts';

export interface Suggesting {
  /** Asks the Wayback Machine about dead pages; a URL names another service that speaks its API. */
  archive?: boolean | string;
  local?: LocalFiles;
}

/** What a check of folders knows beyond its report. */
export interface LocalFiles {
  /** Paths that exist, whether or not anything links to them. */
  known(): Iterable<string>;
  /** Whether a link to the missing path could lead to the other one instead. */
  reaches(missing: string, other: string): boolean;
}

const mayBeHelped = ({ verdict, reason, notes }: ReportLink): boolean =>
  verdict === 'broken' || reason === 'moved' || notes.includes('missing-fragment');

/** A step for `Harness.amend`. On a clean site it loads nothing. */
export const suggesting =
  (options: Suggesting = {}) =>
  async (report: Report, engine: Engine): Promise<Report> => {
    const faulty = report.links.filter(mayBeHelped);
    return faulty.length ? (await import('./advise.ts')).advise(report, faulty, engine, options) : report;
  };
