// The rows as stored. So that one set of queries serves SQLite and PostgreSQL, there are only two column types:
// times are milliseconds, flags are 0 or 1, and structures are JSON text. Every table's key is `id`.

import type { Kysely } from 'kysely';
import type { Reason } from '../../model/reasons.ts';
import type { NotChecked, Place, Problem, Progress, Report, ReportLink, Summary } from '../../model/report.ts';
import type { Settings } from '../../model/settings/schema.ts';
import type { Kind } from '../../model/vocabulary.ts';
import type { Alert, AlertEvent } from '../alerts/alert.ts';
import type { CreditTables } from '../credits/tables.ts';
import type { Flaps } from '../findings/flapping.ts';
import type { Defaults, Monitor } from '../monitors/schemas.ts';
import type * as nouns from '../nouns.ts';
import type { AskRow, PartRow, WorkerRow } from '../regions/rows.ts';
import type { Answer } from '../regions/schemas.ts';
import type { SiteLoss, SiteOutline } from '../runs/report.ts';
import type { Part } from '../runs/schemas.ts';
import type { VerifierTables } from '../verifier/tables.ts';
import type { WatchTables } from '../watch/tables.ts';
import type { Json } from './json.ts';

export type Flag = 0 | 1;

export interface UserRow {
  id: string;
  email: string;
  name: string;
  passwordHash: string;
  admin: Flag;
  createdAt: number;
}

export interface WorkspaceRow {
  id: string;
  name: string;
  defaults: Json<Defaults>;
  createdAt: number;
}

export interface MemberRow {
  id: string;
  workspaceId: string;
  userId: string;
  role: nouns.Role;
}

export interface SessionRow {
  /** The hash of the cookie. */
  id: string;
  userId: string;
  expiresAt: number;
}

export interface TokenRow {
  id: string;
  workspaceId: string;
  /** Who made it. It ends when they stop being an owner. */
  userId: string | null;
  name: string;
  role: nouns.Role;
  admin: Flag;
  hash: string;
  createdAt: number;
  lastUsedAt: number | null;
}

/** A link that works once. */
export interface PassRow {
  id: string;
  kind: 'setup' | 'invitation' | 'reset';
  hash: string;
  workspaceId: string | null;
  email: string | null;
  role: nouns.Role | null;
  /** Who made it, and with which API token. It ends with their access. Both are null in rows from before schema 4. */
  userId: string | null;
  tokenId: string | null;
  expiresAt: number;
}

export interface ChannelRow {
  id: string;
  workspaceId: string;
  type: nouns.ChannelType;
  name: string;
  /** What may be shown of the destination. */
  target: string;
  sealed: string;
  /** The service asked us to wait until then. */
  quietUntil: number;
  createdAt: number;
}

export interface EscalationRow {
  id: string;
  workspaceId: string;
  name: string;
  steps: Json<{ after: string; channels: string[] }[]>;
}

/** Why a monitor cannot check its site. */
export interface Trouble {
  kind: Problem['kind'] | SiteLoss['kind'] | 'no-links' | 'network-down' | 'run-failed' | 'no-workers';
  message: string;
  since: number;
  confirmed: boolean;
  announced: boolean;
  /** Somebody has said that this loss is the site's new state. */
  accepted?: boolean;
}

/** Of the latest run that saw the site, which ended `at`. */
export type StoredOutline = SiteOutline & { at: number };

export interface MonitorRow {
  id: string;
  workspaceId: string;
  name: string;
  url: string;
  every: string | null;
  cron: string | null;
  timezone: string | null;
  confirmAfter: string;
  settings: Json<Settings>;
  /** The settings that are secret. */
  sealed: string | null;
  channels: Json<string[]>;
  escalationId: string | null;
  regions: Json<string[]>;
  /** Null while it is paused. */
  nextRunAt: number | null;
  /** The latest run that was done or failed. */
  lastRunId: string | null;
  /** The latest that were done or failed, newest first. */
  recentRuns: Json<Monitor['recentRuns']>;
  /** Its status, as an index into MONITOR_STATUSES. */
  attention: number;
  /** Its open findings. */
  counts: Json<Record<nouns.Group, number>>;
  trouble: Json<Trouble> | null;
  outline: Json<StoredOutline> | null;
  /** When its settings last came to reach less of the site, and to show other links on the same page. 0 for never. */
  narrowedAt: number;
  viewChangedAt: number;
  /** The summary of its first run has gone out. */
  summarized: Flag;
  createdAt: number;
}

export interface RunProgress extends Progress {
  /** The first few broken links. */
  sample: { url: string; reason: Reason; evidence: string }[];
}

export interface RunDetails {
  site: string[];
  notices: string[];
  notChecked: NotChecked[];
  problem?: Pick<Trouble, 'kind' | 'message'>;
}

export interface RunRow {
  id: string;
  monitorId: string;
  state: nouns.RunState;
  trigger: nouns.Trigger;
  /** Grows with each claim. Only the latest attempt may write. */
  attempt: number;
  /** How often it was found running, its process having died. */
  crashes: number;
  progress: Json<RunProgress> | null;
  summary: Json<Summary> | null;
  details: Json<RunDetails> | null;
  /** Null when its monitor names none. */
  regions: Json<Part[]> | null;
  sentence: string | null;
  added: number;
  fixed: number;
  leftOut: number;
  queuedAt: number;
  startedAt: number | null;
  heartbeatAt: number | null;
  finishedAt: number | null;
}

/** Every URL that a monitor's runs have checked. Those with `lastRead` are its pages. */
export interface LinkRow {
  /** idOf(monitorId, url), as is the id of its finding. */
  id: string;
  monitorId: string;
  url: string;
  internal: Flag;
  lastSeen: number;
  lastWorked: number | null;
  lastRead: number | null;
  /** Since when it has shown a maintenance notice or a sign-in form. */
  placeholderSince: number | null;
}

export type Observed = Omit<ReportLink, 'foundOn' | 'count' | 'pageCount' | 'read' | 'change'> & { regions?: Answer[] };

export interface FindingRow {
  id: string;
  monitorId: string;
  url: string;
  /** The check that its group rests on. */
  observed: Json<Observed>;
  group: nouns.Group;
  state: nouns.FindingState;
  kind: Kind;
  /** The start of its URL and of its texts, in lower case. */
  search: string;
  count: number;
  pageCount: number;
  firstSeen: number;
  lastChecked: number;
  lastWorked: number | null;
  /** Why the latest check could not tell, and since when that has been so. */
  doubt: Reason | null;
  doubtSince: number | null;
  recheckAt: number | null;
  flapping: Flag;
  flaps: Json<Flaps> | null;
  /** An alert has named it. */
  announced: Flag;
  snoozedUntil: number | null;
  ignoredReason: string | null;
  closedAt: number | null;
  closedAs: nouns.Closing | null;
}

/** A finding on one page. It has a copy of what findings are filtered by, so that pages are counted without a join. */
export interface ReferenceRow extends Pick<FindingRow, 'state' | 'group' | 'kind'> {
  id: string;
  findingId: string;
  monitorId: string;
  pageId: string;
  page: string;
  places: Json<Omit<Place, 'page'>[]>;
  count: number;
  firstSeen: number;
  lastChecked: number;
  lastWorked: number | null;
  closedAt: number | null;
}

export interface ChangeRow {
  id: string;
  runId: string;
  findingId: string;
  change: nouns.Change;
}

export interface IncidentRow {
  id: string;
  workspaceId: string;
  monitorId: string;
  state: nouns.IncidentState;
  cause: nouns.Cause;
  title: string;
  /** Grows when a new break calls for attention again. */
  episode: number;
  /** False for what a first run found. */
  escalates: Flag;
  /** The next step of the escalation, and when it is due. */
  step: number;
  escalateAt: number | null;
  /** The channels that have heard of it, and so hear of its end. */
  told: Json<string[]>;
  openedAt: number;
  acknowledgedAt: number | null;
  acknowledgedBy: string | null;
  resolvedAt: number | null;
}

export interface TimelineRow {
  id: string;
  incidentId: string;
  event: AlertEvent;
  text: string;
  at: number;
}

/** The addresses of an email that need no further attempt. */
export interface Recipients {
  accepted: string[];
  /** With a permanent error. */
  refused: string[];
}

export interface DeliveryRow {
  id: string;
  workspaceId: string;
  channelId: string;
  /** No foreign keys: an alert outlives what it is about. */
  monitorId: string | null;
  incidentId: string | null;
  alert: Json<Alert>;
  state: nouns.DeliveryState;
  attempts: number;
  /** Null until the mail server has accepted or refused some of the addresses. */
  recipients: Json<Recipients> | null;
  error: string | null;
  createdAt: number;
  nextAttemptAt: number | null;
  sentAt: number | null;
}

export interface ScanRow {
  id: string;
  /** Null for an anonymous visitor's. */
  workspaceId: string | null;
  url: string;
  state: nouns.RunState;
  attempt: number;
  /** What has settled so far. */
  progress: Json<unknown> | null;
  report: Json<Report> | null;
  error: string | null;
  createdAt: number;
  startedAt: number | null;
  finishedAt: number | null;
}

/** A public link to a scan or a monitor. */
export interface ShareRow {
  id: string;
  workspaceId: string | null;
  monitorId: string | null;
  scanId: string | null;
  /** The token's hash finds the row; the token is sealed so that its owner can copy it again. */
  hash: string;
  sealed: string;
  /** The key in the badge's address, which opens nothing else. In rows from before schema 4, the hash of the first token. */
  badge: string;
  createdAt: number;
  revokedAt: number | null;
}

/** A job whose latest attempt failed. The row is deleted when one succeeds. */
export interface FailureRow {
  /** idOf(kind, subject, region) */
  id: string;
  kind: string;
  /** The id that the job works on. */
  subject: string;
  region: string | null;
  /** Null for work that belongs to the whole installation. */
  workspaceId: string | null;
  monitorId: string | null;
  /** In this round of attempts. */
  attempts: number;
  gaveUp: Flag;
  error: string;
  since: number;
  /** The next attempt, or after giving up, the next round. */
  retryAt: number;
}

export interface Tables extends VerifierTables, WatchTables, CreditTables {
  meta: { id: string; value: string };
  users: UserRow;
  workspaces: WorkspaceRow;
  members: MemberRow;
  sessions: SessionRow;
  tokens: TokenRow;
  passes: PassRow;
  channels: ChannelRow;
  escalations: EscalationRow;
  monitors: MonitorRow;
  runs: RunRow;
  links: LinkRow;
  findings: FindingRow;
  refs: ReferenceRow;
  changes: ChangeRow;
  incidents: IncidentRow;
  timeline: TimelineRow;
  deliveries: DeliveryRow;
  scans: ScanRow;
  shares: ShareRow;
  workers: WorkerRow;
  parts: PartRow;
  asks: AskRow;
  failures: FailureRow;
}

export type Db = Kysely<Tables>;

// biome-ignore format: a table comes after those that it refers to, which is the order that a restore needs
const IN_ORDER: Record<keyof Tables, 1> = {
  meta: 1, users: 1, workspaces: 1, members: 1, sessions: 1, tokens: 1, passes: 1, channels: 1, escalations: 1, monitors: 1,
  runs: 1, links: 1, findings: 1, refs: 1, changes: 1, incidents: 1, timeline: 1, deliveries: 1, scans: 1, shares: 1,
  workers: 1, parts: 1, asks: 1, failures: 1,
  answers: 1, hosts: 1, suspicions: 1, citations: 1, watches: 1, allowances: 1, balances: 1, reservations: 1, charges: 1, ledger: 1,
};
export const TABLE_NAMES = Object.keys(IN_ORDER) as (keyof Tables)[];
