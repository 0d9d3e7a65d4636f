// Sees each request of one visit through the guards, and keeps track of where the page has gone.
import { announced } from '../extract/content-type.ts';
import { resolver, withoutFragment } from '../extract/resolve.ts';
import { type Answer, type Cause, type Headers, isAnswer } from '../observation.ts';
import { tooManyRedirects } from '../probe/follow.ts';
import { matcher } from '../settings/patterns.ts';
import { hostOf, originOf } from '../url-parts.ts';
import { type Admission, type Asked, admit, roleOf } from './admission.ts';
import type { Chromium, Paused } from './chromium.ts';
import { noteAnswer, noteRefusal } from './notes.ts';
import { fieldsOf } from './relay.ts';
import type { Errand, Sight, Stage } from './sight.ts';

const MOST_REQUESTS = 2000;
const MOST_MEGABYTES = 128;
const NOTHING = Buffer.alloc(0);
const PIXEL = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>');
const TOO_MUCH: Cause = {
  reason: 'over-limit',
  evidence: `A page may make ${MOST_REQUESTS} requests and load ${MOST_MEGABYTES} MB.`,
};

type Fields = Record<string, string>;
export type PageRequest = Asked & { headers: Fields; inMainFrame: boolean };

function requestOf({ request, resourceType, frameId }: Paused, mainFrame: string): PageRequest {
  const headers = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]));
  const inMainFrame = frameId === mainFrame;
  const parts = request.postDataEntries?.map(({ bytes }) => Buffer.from(bytes ?? '', 'base64')) ?? [];
  const body = request.method === 'GET' || request.method === 'HEAD' ? undefined : Buffer.concat(parts);
  return {
    url: request.url,
    method: request.method,
    role: roleOf(resourceType, inMainFrame, headers),
    headers,
    inMainFrame,
    body,
  };
}

function headersOf({ responseHeaders = [] }: Paused): Headers {
  const joined = new Map<string, string>();
  for (const { name, value } of responseHeaders) {
    const before = joined.get(name.toLowerCase());
    joined.set(name.toLowerCase(), before === undefined ? value : `${before}\n${value}`);
  }
  return Object.fromEntries(joined);
}

export class Traffic {
  readonly sight: Sight;
  /** There is no page to wait for any more. */
  ended = false;
  /** Rises with each request that is not a repeat, and with each document. */
  changes = 0;
  documents = 0;
  /** Requests that the page waits for: in our own queue, and on their way. */
  queued = 0;
  running = 0;
  readonly #stage: Stage;
  readonly #errand: Errand;
  readonly #chromium: Chromium;
  readonly #mainFrame: string;
  readonly #allows: (url: string) => boolean;
  readonly #seen = new Set<string>();
  /** Another origin's page has been loaded, so what follows may be its doing. */
  #leftOrigin = false;
  #requests = 0;
  #bytes = 0;

  constructor(stage: Stage, errand: Errand, chromium: Chromium, mainFrame: string) {
    this.#stage = stage;
    this.#errand = errand;
    this.#chromium = chromium;
    this.#mainFrame = mainFrame;
    this.#allows = matcher(stage.settings.allowActions);
    this.sight = { url: withoutFragment(errand.url), redirects: [], views: [], resources: new Map() };
  }

  async take(paused: Paused): Promise<void> {
    const asked = requestOf(paused, this.#mainFrame);
    if (paused.responseStatusCode !== undefined || paused.responseErrorReason) return this.#takeHead(paused, asked);
    if (this.ended || !/^https?:\/\//.test(asked.url)) return this.#chromium.refuse(paused);
    // A page that polls would never come to rest.
    const signature = `${asked.method} ${asked.url} ${asked.body?.toString('latin1', 0, 2000)}`;
    const counts = asked.role === 'page' || (!this.#seen.has(signature) && this.#seen.size <= MOST_REQUESTS);
    let phase: 'queued' | 'running' | undefined;
    const enter = (next: typeof phase): void => {
      if (!counts) return;
      if (phase) this[phase]--;
      if (next) this[next]++;
      phase = next;
      this.changes++;
    };
    if (counts) this.#seen.add(signature);
    enter('queued');
    try {
      await this.#answer(paused, asked, () => enter('running'));
    } finally {
      enter(undefined);
    }
  }

  /** Chromium does not pause WebSockets, so each is announced here, and its connection waits in the tunnel for that. */
  async takeSocket(address: string): Promise<boolean> {
    const url = address.replace(/^ws/, 'http');
    const asked: PageRequest = { url, method: 'GET', role: 'socket', headers: {}, inMainFrame: true };
    if (!(await this.#admits(asked))) return false;
    const { network } = this.#stage.engine;
    const cause = await network.turn(url, this.#errand.job.rank);
    if (cause) noteAnswer(this.sight, asked, cause, true);
    if (cause || this.ended) return false;
    const { connector } = network;
    const route = connector.routeTo(originOf(url));
    // Behind a proxy even a plain WebSocket needs a tunnel.
    this.#chromium.sockets.admit(originOf(url), (signal) => connector.openPlain({ ...route, secure: true }, signal), 1);
    return true;
  }

  trace(line: string): void {
    this.#stage.engine.trace?.(this.#errand.job.url, `Browser: ${line}`);
  }

  async #answer(paused: Paused, asked: PageRequest, started: () => void): Promise<void> {
    const { url, role } = asked;
    const { answer: given, relayed, job } = this.#errand;
    const chromium = this.#chromium;
    const isFirst = role === 'page' && !this.documents++;
    if (isFirst && given) return this.#deliver(paused, asked, given);
    if (role === 'page' && !isFirst ? !(await this.#goesOn(asked)) : !isFirst && !(await this.#admits(asked))) {
      // An empty answer leaves the page where it is, and spares it the error that a refusal would raise.
      if (role === 'image') return chromium.fulfil(paused, 200, ['content-type: image/svg+xml'], PIXEL);
      return role === 'page' || role === 'frame'
        ? chromium.fulfil(paused, 204, ['content-length: 0'], NOTHING)
        : chromium.refuse(paused);
    }

    const { network } = this.#stage.engine;
    const route = network.connector.routeTo(originOf(url));
    const credentials = this.#credentials(asked);
    // Chromium never holds the user's credentials, so it cannot take them along a redirect.
    if (relayed || credentials || (route.proxy && !route.secure)) {
      return this.#deliver(paused, asked, await this.#relay(asked, credentials, started));
    }
    if (!this.ended) chromium.web.admit(route.origin, (signal) => network.connector.openPlain(route, signal));
    const cause = await network.turn(url, job.rank);
    if (cause) return this.#deliver(paused, asked, cause);
    this.trace(`${asked.method} ${url}`);
    chromium.proceed(paused);
  }

  /** The page is going to another document: by a redirect, a refresh, a form or a script. */
  async #goesOn(asked: PageRequest): Promise<boolean> {
    const { sight } = this;
    const { purpose, job, url: first } = this.#errand;
    const { rules, maxRedirects } = this.#stage.engine;
    const { url } = asked;
    const leavesSite = purpose === 'render' && !rules.scope.has(url) && originOf(url) !== originOf(first);
    const admission = this.documents > maxRedirects + 2 ? undefined : await this.#admission(asked);
    if (admission?.type === 'write') return this.#refused(asked, admission);
    if (url !== sight.url) sight.redirects.push({ url: sight.url, status: sight.head?.status ?? 200, to: url });
    const cause = !admission ? tooManyRedirects(maxRedirects) : admission.type === 'barred' ? admission.cause : undefined;
    Object.assign(sight, { url, head: undefined, shortfall: undefined, deprived: undefined });
    sight.resources.clear();
    this.#leftOrigin ||= originOf(url) !== originOf(job.url);
    if (!cause && !leavesSite) return true;
    this.trace(`the page goes to ${url}, where it is not followed.`);
    sight.turnedBack = { cause };
    this.ended = true;
    return false;
  }

  async #admits(asked: PageRequest): Promise<boolean> {
    const admission = await this.#admission(asked);
    return admission.type === 'send' || this.#refused(asked, admission);
  }

  #refused(asked: PageRequest, admission: Admission): false {
    const { rules } = this.#stage.engine;
    const line = noteRefusal(this.sight, asked, admission, rules);
    if (line) this.trace(line);
    return false;
  }

  async #admission(asked: PageRequest): Promise<Admission> {
    const { settings, engine } = this.#stage;
    const { purpose, job, url: first } = this.#errand;
    const { url, role } = asked;
    const { scope, gate } = engine.rules;
    if (++this.#requests > MOST_REQUESTS || this.#bytes > MOST_MEGABYTES * 2 ** 20) return { type: 'barred', cause: TOO_MUCH };
    // Leaving other sites' links unchecked must not keep a page from the scripts and data that it is built of.
    const internal = scope.has(url) || originOf(url) === originOf(first) || (role !== 'page' && !settings.offline);
    const admission = admit(asked, {
      purpose,
      signedIn: [first, url].some((each) => Object.keys(engine.identity.credentials(each, true) ?? {}).length > 0),
      intrudes: purpose === 'opinion' && scope.has(url) && !(job.internal && asked.inMainFrame && !this.#leftOrigin),
      staysOnHost: hostOf(url) === hostOf(this.sight.url),
      allowed: this.#allows(url),
      bar: (kind) => gate.bar(url, kind, internal),
    });
    const cause = admission.type === 'send' && settings.robots ? await job.bar(url) : undefined;
    return cause?.reason === 'robots' ? { type: 'barred', cause } : admission;
  }

  /** While rendering, only the site's own pages run. Otherwise a stranger's page or frame may be the one that asks. */
  #credentials({ url, role, inMainFrame }: PageRequest): Fields | undefined {
    const { purpose, job } = this.#errand;
    if (purpose === 'opinion' && (this.#leftOrigin || !inMainFrame || originOf(url) !== originOf(job.url))) return undefined;
    const fields = this.#stage.engine.identity.credentials(url, role === 'page' && job.needs(url) !== undefined);
    return fields && Object.keys(fields).length ? fields : undefined;
  }

  async #relay(asked: PageRequest, credentials: Fields | undefined, started: () => void): Promise<Answer | Cause> {
    const { engine, relay } = this.#stage;
    const { url, method, body, role } = asked;
    const headers: Fields = {
      'accept-language': 'en-US,en;q=0.9',
      ...asked.headers,
      'accept-encoding': 'gzip, deflate, br',
      ...credentials,
    };
    if (credentials?.cookie && asked.headers.cookie) headers.cookie = `${credentials.cookie}; ${asked.headers.cookie}`;
    const wants = (_status: number, head: Headers): number =>
      role === 'page' && announced(head['content-type']) === 'other' ? 0 : engine.maxPageBytes;
    const request = { url, method, headers, body, timeoutMs: engine.timeoutMs, wants, started };
    const isShared = this.#errand.purpose === 'render' && (role === 'script' || role === 'style');
    const result = await (isShared ? relay.sendOnce(request, this.#errand.job.rank) : relay.send(request, this.#errand.job.rank));
    this.trace(`${method} ${url} → ${isAnswer(result) ? result.status : result.evidence}`);
    return result;
  }

  #deliver(paused: Paused, asked: PageRequest, result: Answer | Cause): void {
    const { role, url } = asked;
    if (role === 'page' && url !== this.sight.url) return this.#chromium.refuse(paused);
    noteAnswer(this.sight, asked, result, this.#stage.engine.rules.scope.has(url));
    if (role === 'page' && !isAnswer(result)) {
      this.sight.turnedBack = { cause: result };
      this.ended = true;
    }
    const isUsable = isAnswer(result) && (role === 'page' ? this.#arrives(result) : !result.cut);
    if (!isUsable) return this.#chromium.refuse(paused);
    this.#bytes += result.body.length;
    this.#chromium.fulfil(paused, result.status, fieldsOf(result.headers), result.body);
  }

  #takeHead(paused: Paused, { role, url }: PageRequest): void {
    const status = paused.responseStatusCode;
    const isCurrent = role === 'page' && url === this.sight.url;
    if (isCurrent && status === undefined && paused.responseErrorReason !== 'Aborted') this.ended = true;
    if (isCurrent && status !== undefined && !this.#arrives({ status, headers: headersOf(paused) }))
      this.#chromium.refuse(paused);
    else this.#chromium.proceed(paused);
  }

  /** Takes note of a document's head, and tells whether the browser should have the rest. Nothing is ever downloaded. */
  #arrives({ status, headers }: Pick<Answer, 'status' | 'headers'>): boolean {
    const { sight } = this;
    sight.head = { status, headers };
    this.changes++;
    const location = status >= 300 && status < 400 ? headers.location : undefined;
    const isPage = ['page', 'unknown'].includes(announced(headers['content-type'])) && status !== 204 && status !== 205;
    const isAttached = /^\s*attachment/i.test(headers['content-disposition'] ?? '');
    // A redirect to another scheme hands the visitor to an application.
    sight.isFile = location ? !resolver(sight.url, undefined, 'utf-8')(location)?.valid : !isPage || isAttached;
    this.ended ||= sight.isFile;
    return !this.ended;
  }
}
