// What a page may ask for. The address guard is not here: it holds where sockets open.
import type { Cause } from '../../model/outcome.ts';
import type { Kind } from '../../model/vocabulary.ts';

/** `render` reads an own page for its links. `opinion` opens a link as a visitor would. */
export type Purpose = 'render' | 'opinion';

export type Role = 'page' | 'frame' | 'data' | 'script' | 'style' | 'image' | 'font' | 'media' | 'socket' | 'background';

export interface Asked {
  url: string;
  method: string;
  role: Role;
  body?: Buffer;
}

export interface Circumstances {
  purpose: Purpose;
  /** The page, or this request, has the user's credentials. */
  signedIn: boolean;
  /** Another site's page asks this of the user's site. */
  intrudes: boolean;
  /** It goes to the host of the link being opened. */
  staysOnHost: boolean;
  /** The user named it with --allow-actions. */
  allowed: boolean;
  /** The crawl's filter, for this URL used as that kind. */
  bar(kind: Kind): Cause | undefined;
}

export type Admission =
  | { type: 'send' }
  /** Not needed for the page's links: the crawl checks it by itself, if it is a link at all. */
  | { type: 'spare' }
  | { type: 'barred'; cause: Cause }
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

/** GraphQL reads by POST. A persisted query does not say what it does, and neither does a body with anything else in it. */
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

function mayWrite({ method, role, body }: Asked, { purpose, signedIn, intrudes, allowed }: Circumstances): boolean {
  if (intrudes) return false;
  if (allowed) return true;
  if (role === 'socket') return !signedIn;
  if (method !== 'POST') return false;
  // Without credentials, a page can do no more than it does for any stranger who opens it. Bot checks submit forms.
  return role === 'data' ? !signedIn || isGraphqlRead(body) : purpose === 'opinion' && !signedIn;
}

export function admit(asked: Asked, circumstances: Circumstances): Admission {
  const { role, method } = asked;
  const { purpose, staysOnHost, bar } = circumstances;
  const isShown = role === 'image' || role === 'font' || role === 'frame';
  if (role === 'background' || role === 'media' || (isShown && purpose === 'render')) return { type: 'spare' };

  // A bundle may be called logout.js, and every visitor's browser loads it.
  const cause = bar(role === 'script' || role === 'style' ? role : 'link');
  // A page hands its own keys to its services, and a bot check hands its proof back to its host.
  const isOwnToken = cause?.reason === 'carries-token' && (role !== 'page' || (purpose === 'opinion' && staysOnHost));
  if (cause && !isOwnToken) return { type: 'barred', cause };
  const reads = role !== 'socket' && (method === 'GET' || method === 'HEAD' || method === 'OPTIONS');
  return reads || mayWrite(asked, circumstances) ? { type: 'send' } : { type: 'write' };
}
