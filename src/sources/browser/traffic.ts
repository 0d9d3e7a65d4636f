// Sees each request of one visit through the guards, and keeps track of where the page has gone.
import type { Socket } from 'node:net';
import { declaredContent } from '../../engine/extract/content-type.ts';
import { resolver, withoutFragment } from '../../engine/extract/resolve.ts';
import { tooManyRedirects } from '../../engine/probe/follow.ts';
import { type Answer, type Cause, type Headers, isAnswer } from '../../model/outcome.ts';
import { originOf } from '../../util/url-parts.ts';
import type { Admission } from './admission.ts';
import type { Chromium, Paused } from './chromium.ts';
import { Guard } from './guard.ts';
import { noteAnswer, noteRefusal } from './notes.ts';
import { fieldsOf } from './relay.ts';
import { answerHeadersOf, type Fields, headersToSend, type PageRequest, requestOf } from './request.ts';
import { Seats } from './seats.ts';
import type { Errand, Sight, Stage } from './sight.ts';

/** Only these stand in the crawl's queue, so that a page that is closed leaves few behind. */
const AT_ONCE = 8;
/** A page that asks the same more often is polling, and would never come to rest. */
const REPEATS_AWAITED = 3;
const NOTHING = Buffer.alloc(0);
const PIXEL = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>');

export class Traffic {
  readonly sight: Sight;
  /** There is no page to wait for any more. */
  ended = false;
  /** Rises whenever a request that the page waits for starts or ends. */
  changes = 0;
  documents = 0;
  /** Those requests: in our own queue, and on their way. */
  queued = 0;
  running = 0;
  readonly #stage: Stage;
  readonly #errand: Errand;
  readonly #chromium: Chromium;
  readonly #mainFrame: string;
  readonly #guard: Guard;
  readonly #turns = new Seats(Array.from({ length: AT_ONCE }));
  readonly #repeats = new Map<string, number>();
  readonly #closedToSockets = new Set<string>();

  constructor(stage: Stage, errand: Errand, chromium: Chromium, mainFrame: string) {
    this.#stage = stage;
    this.#errand = errand;
    this.#chromium = chromium;
    this.#mainFrame = mainFrame;
    this.#guard = new Guard(stage, errand);
    this.sight = { url: withoutFragment(errand.url), redirects: [], views: [], resources: new Map() };
  }

  async take(paused: Paused): Promise<void> {
    const asked = requestOf(paused, this.#mainFrame);
    const { role } = asked;
    if (paused.responseStatusCode !== undefined || paused.responseErrorReason) return this.#takeHead(paused, asked);
    if (this.ended || !/^https?:\/\//.test(asked.url)) return this.#chromium.refuse(paused);
    const isFirst = role === 'page' && !this.documents++;
    if (isFirst && this.#errand.answer) return this.#deliver(paused, asked, this.#errand.answer);
    if (!isFirst && !(await (role === 'page' ? this.#goesOn(asked) : this.#admits(asked)))) return this.#holdBack(paused, asked);

    const signature = `${this.documents} ${asked.method} ${asked.url} ${asked.body?.toString('latin1', 0, 2000)}`;
    const repeats = (this.#repeats.get(signature) ?? 0) + 1;
    this.#repeats.set(signature, repeats);
    let phase: 'queued' | 'running' | undefined;
    const enter = (next: typeof phase): void => {
      if (repeats > REPEATS_AWAITED) return;
      if (phase) this[phase]--;
      if (next) this[next]++;
      phase = next;
      this.changes++;
    };
    enter('queued');
    await this.#turns.use(() => this.#send(paused, asked, () => enter('running'))).finally(() => enter(undefined));
  }

  /** Chromium does not pause WebSockets, so each is announced here, and its connection waits in the tunnel for that. */
  async takeSocket(address: string): Promise<boolean> {
    const url = address.replace(/^ws/, 'http');
    const origin = originOf(url);
    const asked: PageRequest = { url, method: 'GET', role: 'socket', headers: {}, inMainFrame: true };
    const { network } = this.#stage.engine;
    // The tunnel cannot tell one socket to a host from another, so one that is refused closes the host to all.
    if (!(await this.#admits(asked))) this.#closedToSockets.add(origin);
    const isClosed = (): boolean => this.ended || this.#closedToSockets.has(origin);
    const cause = await this.#turns.use(async () => (isClosed() ? undefined : network.waitForSlot(url, this.#errand.job.rank)));
    if (cause) noteAnswer(this.sight, asked, cause, true);
    if (cause || isClosed()) return false;
    // Behind a proxy even a plain WebSocket needs a tunnel.
    const route = { ...network.connector.routeTo(origin), secure: true };
    const open = (signal: AbortSignal): Promise<Socket> =>
      isClosed() ? Promise.reject(new Error('The host is closed to sockets.')) : network.connector.openPlain(route, signal);
    this.#chromium.sockets.admit(origin, open, 1);
    return true;
  }

  #trace(line: string): void {
    this.#stage.engine.trace?.(this.#errand.job.url, `Browser: ${line}`);
  }

  /** An empty answer leaves the page where it is, and spares it the error that a refusal would raise. */
  #holdBack(paused: Paused, { role }: PageRequest): void {
    if (role === 'image') this.#chromium.fulfil(paused, 200, ['content-type: image/svg+xml'], PIXEL);
    else if (role === 'page' || role === 'frame') this.#chromium.fulfil(paused, 204, ['content-length: 0'], NOTHING);
    else this.#chromium.refuse(paused);
  }

  async #send(paused: Paused, asked: PageRequest, started: () => void): Promise<void> {
    const { network } = this.#stage.engine;
    const { relayed, job } = this.#errand;
    const { overLimit } = this.#guard;
    if (this.ended) return this.#chromium.refuse(paused);
    if (overLimit) return this.#deliver(paused, asked, overLimit);
    const route = network.connector.routeTo(originOf(asked.url));
    const credentials = this.#guard.credentials(asked);
    // Chromium never holds the user's credentials, so it cannot take them along a redirect.
    if (relayed || credentials || (route.proxy && !route.secure)) {
      return this.#deliver(paused, asked, await this.#relay(asked, credentials, started));
    }
    this.#chromium.web.admit(route.origin, (signal) => network.connector.openPlain(route, signal));
    const cause = await network.waitForSlot(asked.url, job.rank);
    if (cause) return this.#deliver(paused, asked, cause);
    this.#trace(`${asked.method} ${asked.url}`);
    this.#chromium.proceed(paused);
  }

  /** The page is going to another document: by a redirect, a refresh, a form or a script. */
  async #goesOn(asked: PageRequest): Promise<boolean> {
    const { sight } = this;
    const { maxRedirects } = this.#stage.engine;
    const { url } = asked;
    const isEndless = this.documents > maxRedirects + 2;
    const admission: Admission = isEndless
      ? { type: 'barred', cause: tooManyRedirects(maxRedirects) }
      : await this.#guard.admission(asked);
    if (admission.type === 'write' || admission.type === 'spare') return this.#refused(asked, admission);
    if (url !== sight.url) sight.redirects.push({ url: sight.url, status: sight.head?.status ?? 200, to: url });
    Object.assign(sight, { url, head: undefined, shortfall: undefined, deprived: undefined });
    sight.resources.clear();
    this.#guard.goesTo(url);
    if (admission.type === 'send' && (this.#errand.purpose === 'opinion' || this.#guard.isOwn(url))) return true;
    this.#trace(`the page goes to ${url}, where it is not followed.`);
    sight.turnedBack = { cause: admission.type === 'barred' ? admission.cause : undefined };
    this.ended = true;
    return false;
  }

  async #admits(asked: PageRequest): Promise<boolean> {
    const admission = await this.#guard.admission(asked);
    return admission.type === 'send' || this.#refused(asked, admission);
  }

  #refused(asked: PageRequest, admission: Admission): false {
    const line = noteRefusal(this.sight, asked, admission, this.#stage.engine);
    if (line) this.#trace(line);
    return false;
  }

  async #relay(asked: PageRequest, credentials: Fields | undefined, started: () => void): Promise<Answer | Cause> {
    const { engine, relay } = this.#stage;
    const { purpose, job } = this.#errand;
    const { url, method, body, role } = asked;
    const wants = (_status: number, head: Headers): number =>
      role === 'page' && declaredContent(head['content-type']) === 'other' ? 0 : engine.maxPageBytes;
    const request = {
      url,
      method,
      headers: headersToSend(asked, credentials),
      body,
      timeoutMs: engine.timeoutMs,
      wants,
      started,
    };
    const isShared = purpose === 'render' && (role === 'script' || role === 'style');
    const result = await (isShared ? relay.sendOnce(request, job.rank) : relay.send(request, job.rank));
    this.#trace(`${method} ${url} → ${isAnswer(result) ? result.status : result.evidence}`);
    return result;
  }

  #deliver(paused: Paused, asked: PageRequest, result: Answer | Cause): void {
    const { role, url } = asked;
    if (role === 'page' && url !== this.sight.url) return this.#chromium.refuse(paused);
    noteAnswer(this.sight, asked, result, this.#guard.isOwn(url));
    if (role === 'page' && !isAnswer(result)) {
      this.sight.turnedBack = { cause: result };
      this.ended = true;
    }
    const isUsable = isAnswer(result) && (role === 'page' ? this.#arrives(result) : !result.cut);
    if (!isUsable) return this.#chromium.refuse(paused);
    this.#guard.bytes += result.body.length;
    this.#chromium.fulfil(paused, result.status, fieldsOf(result.headers), result.body);
  }

  #takeHead(paused: Paused, { role, url }: PageRequest): void {
    const status = paused.responseStatusCode;
    const isCurrent = role === 'page' && url === this.sight.url;
    if (isCurrent && status === undefined && paused.responseErrorReason !== 'Aborted') this.ended = true;
    if (isCurrent && status !== undefined && !this.#arrives({ status, headers: answerHeadersOf(paused) }))
      this.#chromium.refuse(paused);
    else this.#chromium.proceed(paused);
  }

  /** Takes note of a document's head, and tells whether the browser should have the rest. Nothing is ever downloaded. */
  #arrives({ status, headers }: Pick<Answer, 'status' | 'headers'>): boolean {
    const { sight } = this;
    sight.head = { status, headers };
    this.changes++;
    const location = status >= 300 && status < 400 ? headers.location : undefined;
    const isPage = ['page', 'unknown'].includes(declaredContent(headers['content-type'])) && status !== 204 && status !== 205;
    const isAttached = /^\s*attachment/i.test(headers['content-disposition'] ?? '');
    // A redirect to another scheme hands the visitor to an application.
    sight.isFile = location ? !resolver(sight.url, undefined, 'utf-8')(location)?.valid : !isPage || isAttached;
    this.ended ||= sight.isFile;
    return !this.ended;
  }
}
