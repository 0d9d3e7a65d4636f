import type { ListedLink } from '../../../engine/check-links.ts';
import type { Report } from '../../../model/report.ts';
import type { Flag, Json } from './json.ts';

/** A process, server or worker, that runs or ran jobs. */
export interface WorkerRow {
  id: string;
  region: string;
  /** How many crawls it runs at once. With 0 it does not count as a worker. */
  capacity: number;
  /** It has been connected to the database from `since` to `seenAt`. */
  since: number;
  seenAt: number;
  stopped: Flag;
}

export type LinkList = readonly ListedLink[];

/** A list of links for a region to check. The requester deletes the row once it has the report. */
export interface RegionCheckRow {
  id: string;
  monitorId: string;
  region: string;
  createdAt: number;
  /** The requests must begin then or later. */
  since: number;
  answeredAt: number | null;
  links: Json<LinkList>;
  /** Null in an answered one whose check failed. */
  report: Json<Report> | null;
}
