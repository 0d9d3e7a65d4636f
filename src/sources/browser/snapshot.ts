// The result of a visit to one page.
import type { Answer, Cause, Redirect } from '../../model/outcome.ts';
import type { Kind } from '../../model/vocabulary.ts';

/** The DOM at one moment. */
export interface Dom {
  /** The URL in the address bar, which a client-side router may have changed. */
  url: string;
  base: string;
  /** The whole document, open shadow roots included. */
  html: string;
  /** Without the elements that are not displayed. */
  visibleHtml: string;
  /** Nothing at all is displayed. */
  blank: boolean;
  /** The HTML was cut at the size limit. */
  cut: boolean;
}

export interface PageSnapshot {
  /** The URL of the last document, and the redirects that led there. */
  url: string;
  redirects: Redirect[];
  head?: Pick<Answer, 'status' | 'headers'>;
  /** It is a download, or anything else that is not a page. */
  isFile?: boolean;
  /** One taken when the page had settled, and perhaps a second after scrolling. Empty if it is not a page. */
  doms: Dom[];
  /** The last redirect was not followed. Without a cause, it leads off the site being rendered. */
  notFollowed?: { cause?: Cause };
  /** URLs that the page requested and the crawl should check, whether or not its markup names them. */
  resources: Map<string, Kind>;
  /** The first reason why a visitor might see more of the page than this. */
  incomplete?: string;
  /** The first request for data that was refused. The refusal may be intended, but the page's "not found" then proves nothing. */
  dataRefused?: string;
  /** A script or data request to the site itself failed. */
  lostResource?: boolean;
  /** Chromium's code for a document that did not load. */
  error?: string;
  /** Why the visit was abandoned. */
  failure?: string;
}
