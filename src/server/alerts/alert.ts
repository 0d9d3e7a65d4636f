import type { Reason } from '../../model/reasons.ts';
import type { Cause, Group } from '../nouns.ts';

export const ALERT_EVENTS = [
  'incident.opened',
  'incident.escalated',
  'incident.acknowledged',
  'incident.resolved',
  'link.broke',
  'link.recovered',
  'domain.gone',
  'monitor.trouble',
  'monitor.recovered',
  'monitor.summary',
  'test',
] as const;
export type AlertEvent = (typeof ALERT_EVENTS)[number];

export interface AlertLink {
  url: string;
  reason: Reason;
  status: number | null;
  evidence: string;
  pageCount: number;
  /** One of the pages that hold it. */
  page: string | null;
  /** It keeps breaking and recovering. Nothing more is sent about it until it is stable. */
  flapping: boolean;
}

/** One message, in no channel's form yet. Every text is one line of bounded length. It is also a webhook's body. */
export interface Alert {
  event: AlertEvent;
  timestamp: string;
  title: string;
  text: string[];
  /** Where to see it in the dashboard. */
  link: string;
  /** It sums up the monitor's first run. */
  firstRun: boolean;
  monitor: { id: string; name: string; url: string; counts: Record<Group, number> } | null;
  incident: { id: string; cause: Cause; episode: number } | null;
  /** The first few, and how many there are. */
  broken: AlertLink[];
  brokenCount: number;
  recovered: string[];
  recoveredCount: number;
  /** Broken links that are no longer checked. Absent from alerts that were stored before schema 5. */
  leftOut?: string[];
  leftOutCount?: number;
}
