// Decides which requests a page may make. Private addresses are refused elsewhere, where sockets open.
import type { Cause } from '../../model/outcome.ts';
import type { Kind } from '../../model/vocabulary.ts';

/** `render` reads one of the site's pages for its links. `opinion` opens a link as a visitor would. */
export type Purpose = 'render' | 'opinion';

export type Role = 'page' | 'frame' | 'data' | 'script' | 'style' | 'image' | 'font' | 'media' | 'socket' | 'background';

export interface RequestSummary {
  url: string;
  method: string;
  role: Role;
  body?: Buffer;
}

export interface AdmissionInput {
  purpose: Purpose;
  /** The page, or this request, has the user's credentials. */
  signedIn: boolean;
  /** Another site's page makes this request to the user's site. */
  crossSite: boolean;
  /** It goes to the host of the link being opened. */
  staysOnHost: boolean;
  /** The user named it with --allow-actions. */
  allowed: boolean;
  /** Why the crawl would skip this URL, as that kind of link. */
  skipReason(kind: Kind): Cause | undefined;
}

export type Admission =
  | { type: 'send' }
  /** Not needed to build the page. The crawl checks it separately, if it is a link. */
  | { type: 'unneeded' }
  | { type: 'skipped'; cause: Cause }
  | { type: 'write' };

const ROLES = new Map<string, Role>([
  ['Document', 'frame'],
  ['XHR', 'data'],
  ['Fetch', 'data'],
  ['Preflight', 'data'],
  ['Script', 'script'],
  ['Stylesheet', 'style'],
  ['Image', 'image'],
  ['Font', 'font'],
  ['Media', 'media'],
  ['TextTrack', 'media'],
  // The scripts of workers have no type of their own.
  ['Other', 'data'],
]);

/** Beacons, prefetches, reports and event streams are `background`. */
export function roleOf(resourceType: string, inMainFrame: boolean, headers: Record<string, string>): Role {
  if (headers['sec-purpose'] || headers.accept === 'text/event-stream') return 'background';
  // Chromium asks for /favicon.ico whether or not the page names it.
  if (resourceType === 'Other' && headers.accept?.startsWith('image/')) return 'background';
  return resourceType === 'Document' && inMainFrame ? 'page' : (ROLES.get(resourceType) ?? 'background');
}

/** GraphQL reads by POST. A persisted query, or a body with unknown fields, may be a write. */
export function isGraphqlRead(body: Buffer | undefined): boolean {
  const reads = ({ query, variables: _v, operationName: _o, extensions: _e, ...rest }: Record<string, unknown>): boolean =>
    typeof query === 'string' &&
    /^\s*(?:\{|query\b|fragment\b)/.test(query) &&
    query.includes('{') &&
    !/\b(?:mutation|subscription)\b/.test(query) &&
    !Object.keys(rest).length;
  try {
    const operations = [JSON.parse(String(body))].flat();
    return operations.length > 0 && operations.every(reads);
  } catch {
    return false;
  }
}

function mayWrite({ method, role, body }: RequestSummary, { purpose, signedIn, crossSite, allowed }: AdmissionInput): boolean {
  if (crossSite) return false;
  if (allowed) return true;
  if (role === 'socket') return !signedIn;
  if (method !== 'POST') return false;
  // Without credentials, a POST does no more than any visitor's would. Bot checks submit forms.
  return role === 'data' ? !signedIn || isGraphqlRead(body) : purpose === 'opinion' && !signedIn;
}

export function admit(request: RequestSummary, input: AdmissionInput): Admission {
  const { role, method } = request;
  const { purpose, staysOnHost, skipReason } = input;
  const isShown = role === 'image' || role === 'font' || role === 'frame';
  if (role === 'background' || role === 'media' || (isShown && purpose === 'render')) return { type: 'unneeded' };

  // A bundle may be called logout.js, and every visitor's browser loads it.
  const cause = skipReason(role === 'script' || role === 'style' ? role : 'link');
  // A page sends its own tokens to its APIs, and a bot check sends its token back to its host.
  const isOwnToken = cause?.reason === 'carries-token' && (role !== 'page' || (purpose === 'opinion' && staysOnHost));
  if (cause && !isOwnToken) return { type: 'skipped', cause };
  const reads = role !== 'socket' && (method === 'GET' || method === 'HEAD' || method === 'OPTIONS');
  return reads || mayWrite(request, input) ? { type: 'send' } : { type: 'write' };
}
