// The inputs of a visit to one page.
import type { ProbeContext } from '../../engine/probe/context.ts';
import type { ProbeJob } from '../../engine/probe/job.ts';
import type { Answer } from '../../model/outcome.ts';
import type { Settings } from '../../model/settings/schema.ts';
import type { Purpose } from './admission.ts';
import type { BrowserPool } from './pool.ts';
import type { Relay } from './relay.ts';
import type { PageSnapshot } from './snapshot.ts';

/** What all the visits of one run share. */
export interface BrowserRun {
  settings: Settings;
  context: ProbeContext;
  pool: BrowserPool;
  relay: Relay;
}

/** One URL to open, and how. */
export interface PageTask {
  purpose: Purpose;
  job: ProbeJob;
  url: string;
  /** What the server has already answered for `url`. */
  answer?: Answer;
  /** Every request goes through the crawl's HTTP client instead of Chromium's. Always set for rendering. */
  relayed?: boolean;
  /** True while the page may still be replaced by another, as a bot check is. */
  shouldWait?(snapshot: PageSnapshot): boolean;
}
