// What a visit is asked to open, and what it saw.

import type { ProbeContext } from '../../engine/probe/context.ts';
import type { ProbeJob } from '../../engine/probe/job.ts';
import type { Answer, Cause, Redirect } from '../../model/outcome.ts';
import type { Settings } from '../../model/settings/schema.ts';
import type { Kind } from '../../model/vocabulary.ts';
import type { Purpose } from './admission.ts';
import type { Pool } from './pool.ts';
import type { Relay } from './relay.ts';

/** What the visits of one run share. */
export interface Stage {
  settings: Settings;
  engine: ProbeContext;
  pool: Pool;
  relay: Relay;
}

export interface Errand {
  purpose: Purpose;
  job: ProbeJob;
  url: string;
  /** What the server has already answered for `url`. */
  answer?: Answer;
  /** Chromium makes no connection of its own. Always so for rendering. */
  relayed?: boolean;
  /** Whether what is shown so far may yet give way to something else, as a bot check does. */
  mayPass?(sight: Sight): boolean;
}

/** The page as it stood at one moment. */
export interface View {
  /** In the address bar, where a client-side router may have put it. */
  url: string;
  base: string;
  /** All of it, open shadow roots included. */
  html: string;
  /** Without what is not displayed. */
  shown: string;
  /** It shows nothing at all. */
  blank: boolean;
  cut: boolean;
}

export interface Sight {
  /** Of the last document, and the hops that led there. */
  url: string;
  redirects: Redirect[];
  head?: Pick<Answer, 'status' | 'headers'>;
  /** It is a download, or anything else that is no page. */
  isFile?: boolean;
  /** Once it had settled, and again after scrolling. None if it is no page. */
  views: View[];
  /** The last hop was not taken: it is barred, or, without a cause, leads off the site being rendered. */
  turnedBack?: { cause?: Cause };
  /** What the page asked for that the crawl should check, whether or not its markup names it. */
  resources: Map<string, Kind>;
  /** The first reason why a visitor might see more than this. */
  shortfall?: string;
  /** The first sign that it was refused data, which may be as it should be. Then its "not found" proves nothing. */
  deprived?: string;
  /** Chromium's code for a document that did not load. */
  error?: string;
  /** Why the visit was given up. */
  failure?: string;
}
