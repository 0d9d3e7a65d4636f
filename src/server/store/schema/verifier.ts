import type { Outcome } from '../../../model/outcome.ts';
import type { Reason } from '../../../model/reasons.ts';
import type { Kind } from '../../../model/vocabulary.ts';
import type { Flag, Json } from './json.ts';

/** What one request for a URL gave. A redirect's target is a link of its own, with its own host's pace. */
export interface Part {
  outcome: Outcome;
  /** The last redirect's target was not requested. */
  goesOn: boolean;
  /** A browser was at hand, had the link needed one. */
  hadBrowser: boolean;
}

export interface Sighting {
  at: number;
  reason: Reason;
  status: number | null;
}

/** A URL as one region sees it for one workspace. */
export interface AnswerRow {
  id: string;
  region: string;
  host: string;
  url: string;
  kind: Kind;
  /** It is for the workspaces that may reach private networks. */
  trusted: Flag;
  /** The request for `part` began no earlier. 0 until there is one. */
  checkedAt: number;
  /** Somebody waits for a request that begins no earlier. */
  wantedSince: number;
  wantsBrowser: Flag;
  /** Null while nobody waits. */
  queuedAt: number | null;
  part: Json<Part> | null;
  /** When its answer changed, newest first. */
  history: Json<Sighting[]>;
}

export interface VerifierTables {
  answers: AnswerRow;
  /** By `hostId`: when its job last answered. By `quietId`: until when it gets no request, having refused too many. */
  hosts: { id: string; answeredAt: number; quietUntil: number };
  /** The failures that a workspace has been told of through the API, which is all that their confirmation may rest on. */
  suspicions: { id: string; workspaceId: string; since: number; lastSeen: number };
}
