import type { Progress, Report, ReportLink } from './report/types.ts';
import type { Settings } from './settings/schema.ts';

export interface CheckOptions extends Settings {
  /** Stops the run. The promise still resolves, with what was found so far. */
  signal?: AbortSignal;
  /** Called as each link settles. Its places and counts are those known at that moment. */
  onLink?: (link: ReportLink) => void;
  onProgress?: (progress: Progress) => void;
}

/** What only the command and the server may decide. */
export interface Harness {
  /** Allows the start URL's own host and port even if they are private. Never for a URL that a stranger chose. */
  trustStart?: boolean;
  /** Checks exactly these URLs as links of the target site, and reads nothing, not even the start page. */
  only?: readonly { url: string; kind: import('./vocabulary.ts').Kind }[];
  /** When each page was last read, in any unit. Pages that waited longest are read first. */
  lastRead?: ReadonlyMap<string, number>;
  /** Allows only ports 80 and 443. */
  standardPorts?: boolean;
  /** The most that is read of a page, after decompression. */
  maxPageBytes?: number;
}

export declare function runCheck(targets: readonly string[], options: CheckOptions, harness: Harness): Promise<Report>;
