import type { ListedLink } from '../../../engine/check-links.ts';
import type { Report } from '../../../model/report.ts';
import type { Flag, Json } from './json.ts';

/** A process, server or worker, that runs or ran jobs. */
export interface WorkerRow {
  id: string;
  region: string;
  /** How many crawls it runs at once. With 0 it is no worker of its region. */
  capacity: number;
  /** It has been in touch with the database from `since` to `seenAt`. */
  since: number;
  seenAt: number;
  stopped: Flag;
}

export type AskedLinks = readonly ListedLink[];

/** Single links that a region is to check again, until whoever asked has the answer. */
export interface AskRow {
  id: string;
  monitorId: string;
  region: string;
  createdAt: number;
  /** The requests must begin then or later. */
  since: number;
  answeredAt: number | null;
  links: Json<AskedLinks>;
  /** Null in an answered one whose check failed. */
  report: Json<Report> | null;
}
