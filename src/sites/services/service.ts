// What can be known of a service whose status codes do not tell whether a link works.
import type { Cause, Headers, Redirect } from '../../model/outcome.ts';

/** A request to a witness: an API, or another address, that tells what the link's own page does not. */
export interface WitnessRequest {
  url: string;
  /** What it is expected to send. Up to 2 MB of a page is read, and 64 KB of anything else. */
  expects: 'json' | 'page' | 'image' | 'status';
  /** Many links need this reply, so it is kept for the run. */
  reuse?: true;
  /** It is sent with GitHub's token. */
  withToken?: true;
}

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

/**
 * What the witnesses showed: why the link fails, or one of these.
 * - `works`: the page need not be requested.
 * - `exists`: the page decides, but if it refuses the checker, the link works.
 * - `ask-page`: the page decides.
 * - `unknown`: they failed, or their replies were not understood. The page decides, and its success stays in doubt.
 */
export type Finding = Cause | 'works' | 'exists' | 'ask-page' | 'unknown';

/** Yields each request and is given its reply, or undefined if there was none. It does no I/O itself. */
export type Inquiry<Result = Finding> = Generator<WitnessRequest, Result, Reply | undefined>;

/** A page as it was served, or as a browser showed it. */
export interface ServicePage {
  readonly title: string | undefined;
  readonly decodedSource: string;
  readonly anchors: readonly string[];
  readonly outline: { text: string };
}

export interface Service {
  /** Without `www.`. A leading `*.` stands for any one label. */
  hosts: readonly string[];
  /** Its witnesses also answer for addresses that are used as images. */
  servesImages?: true;
  /** Undefined when the address needs no witness. */
  inquire?(url: string): Inquiry | undefined;
  /** Why a page that answers 200 is no proof that the link works. */
  readPage?(url: string, page: ServicePage): Cause | undefined;
  /** Why a redirect from one of its addresses means that the link fails. */
  readRedirect?(hop: Redirect): Cause | undefined;
  /** Why its 404 for this address is no proof that the link is dead. */
  readNotFound?(url: string): Cause | undefined;
  /** In place of the ids in the markup. Undefined when they cannot be known. */
  anchorsOf?(url: string, page: ServicePage): readonly string[] | undefined;
  /** Whether its script finds a fragment that names no anchor. */
  findsFragment?(fragment: string, hasAnchor: (name: string) => boolean): boolean;
}

export const removed = (evidence: string): Cause => ({ reason: 'removed', evidence });

/** The fields of a JSON object. Empty for any other reply. */
export function fieldsOf(reply: Reply | undefined): Record<string, unknown> {
  try {
    return { ...JSON.parse(reply?.text ?? '') };
  } catch {
    return {};
  }
}

/** Asks about something that is known to exist. An API that has moved answers 404 for everything. */
export function* stillAnswers(controlUrl: string, exists: (reply: Reply | undefined) => boolean): Inquiry<boolean> {
  return exists(yield { url: controlUrl, expects: 'json', reuse: true });
}
