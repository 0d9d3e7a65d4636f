// Every request goes through here, and is guarded, paced and counted.
import { type Answer, type Cause, isAnswer } from '../../model/outcome.ts';
import { hasTrait, verdictOf } from '../../model/reasons.ts';
import { hostOf, originOf } from '../../util/url-parts.ts';
import { Connector, type ConnectorOptions } from './connector.ts';
import { type Clients, Exchange, LargeBodies, type Request } from './exchange.ts';
import { type HostQueue, type PaceOptions, Pacer } from './pace.ts';
import { Turns } from './turns.ts';

export interface NetworkOptions extends ConnectorOptions, PaceOptions {
  maxRequests?: number;
}

/** Requests are written between turns of the event loop. Reading every page that has arrived first would leave the server idle. */
const ANSWERS_A_TURN = 6;
const SPARE_CONNECTIONS = 32;
const SILENT_URLS_TO_GIVE_UP = 4;
const ISSUER_REQUEST = { method: 'GET', headers: { accept: '*/*' }, timeoutMs: 5000, wants: (): number => 64 * 1024 };

const OVER_BUDGET: Cause = { reason: 'request-budget', evidence: 'The limit on requests was reached first.' };
const STILL_THROTTLED: Cause = {
  reason: 'rate-limited',
  evidence: 'The host keeps asking for fewer requests, so it was left alone.',
};
const SILENT: Cause = { reason: 'timeout', evidence: 'The host has answered none of its links, so this one was not waited for.' };
const CLOSED: Cause = { reason: 'interrupted', evidence: 'The run was stopped first.' };

export class Network {
  requests = 0;
  /** Why nothing more is requested. */
  stopped: Cause | undefined;
  readonly connector: Connector;
  readonly #pacer: Pacer;
  readonly #mostOpen: number;
  readonly #maxRequests: number;
  readonly #running = new Set<Exchange>();
  readonly #sleepers = new Set<() => void>();
  readonly #turns = new Turns(ANSWERS_A_TURN);
  #clients: Clients | undefined;
  #loading: Promise<void> | undefined;

  constructor(options: NetworkOptions) {
    this.connector = new Connector(options, (url) => this.#fetchIssuer(url));
    this.#pacer = new Pacer({ ...options, keepsOrder: options.maxRequests !== undefined });
    this.#maxRequests = options.maxRequests ?? Infinity;
    this.#mostOpen = options.concurrency + SPARE_CONNECTIONS;
  }

  get requestsLeft(): number {
    return this.#maxRequests - this.requests;
  }

  get overBudget(): Cause | undefined {
    return this.requestsLeft <= 0 ? OVER_BUDGET : undefined;
  }

  queueOf(host: string): HostQueue {
    return this.#pacer.queueOf(host);
  }

  /** Never rejects. Where requests have to wait, a higher rank goes first. */
  request(request: Request, rank = 0): Promise<Answer | Cause> {
    if (!this.#clients) return this.#loadClients().then(() => this.request(request, rank));
    const queue = this.queueOf(hostOf(request.url));
    return new Promise((resolve) => {
      const early = this.#refusalFor(queue);
      if (early) return resolve(early);
      this.#pacer.wait(
        queue,
        rank,
        (granted) => {
          const refusal = this.#refusalFor(queue);
          if (!refusal) return this.#run(queue, request, resolve);
          if (granted) queueMicrotask(() => this.#pacer.release(queue));
          resolve(refusal);
        },
        request.isRetry,
      );
    });
  }

  /** Paces and counts a request that the browser makes itself. A host that ignores this client may still answer a browser. */
  waitForSlot(url: string, rank = 0): Promise<Cause | undefined> {
    const queue = this.queueOf(hostOf(url));
    const refusal = (): Cause | undefined =>
      this.stopped ?? this.overBudget ?? (queue.throttle.givenUp ? STILL_THROTTLED : undefined);
    return new Promise((resolve) => {
      if (refusal()) return resolve(refusal());
      this.#pacer.wait(queue, rank, (granted) => {
        if (granted) queueMicrotask(() => this.#pacer.release(queue));
        const cause = refusal();
        if (!cause && !granted) return queueMicrotask(() => resolve(this.waitForSlot(url, rank)));
        if (!cause) this.requests++;
        resolve(cause);
      });
    });
  }

  /** Ends the requests that wait for this host, if it has been given up. */
  cancelIfGivenUp(queue: HostQueue): void {
    if (this.#refusalFor(queue)) this.#pacer.cancelWaiting(queue);
  }

  /** Ends early when the run stops. */
  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, this.stopped ? 0 : ms);
      this.#sleepers.add(wake);
    });
  }

  /** Ends every request, now and later, with this cause. */
  stop(cause: Cause = CLOSED): void {
    this.stopped ??= cause;
    this.#pacer.cancelWaiting();
    for (const exchange of this.#running) exchange.stop(cause);
    for (const wake of this.#sleepers) wake();
    this.#clients?.quick.close();
    this.connector.dns.close();
  }

  // Loaded at the first request, which a check of local files may never make.
  #loadClients(): Promise<void> {
    this.#loading ??= import('./quick-client.ts').then(({ QuickClient }) => {
      const { connector } = this;
      this.#clients = { connector, quick: new QuickClient(connector, this.#mostOpen), large: new LargeBodies() };
    });
    return this.#loading;
  }

  #refusalFor(queue: HostQueue): Cause | undefined {
    const overall = this.stopped ?? this.overBudget;
    if (overall) return overall;
    if (queue.throttle.givenUp) return STILL_THROTTLED;
    return queue.lastLatencyMs === undefined && queue.silentUrls >= SILENT_URLS_TO_GIVE_UP ? SILENT : undefined;
  }

  #run(queue: HostQueue, request: Request, resolve: (result: Answer | Cause) => void): void {
    request.started?.();
    const { round } = queue.window;
    const startedAt = performance.now();
    this.#exchange(request, (result, latencyMs) => {
      if (isAnswer(result)) {
        const { status } = result;
        queue.lastLatencyMs = latencyMs;
        if (status < 400) queue.window.answered(round, request.method, latencyMs, queue.waiters.length > 0);
        else if (status === 429 || (status >= 502 && status <= 504)) queue.window.overloaded(round);
        if (status !== 429 && status !== 430 && status !== 503) queue.throttle.accepted(startedAt);
      } else if (hasTrait(result.reason, 'no-response')) queue.window.overloaded(round);
      else if (hasTrait(result.reason, 'guarded')) this.requests--;
      if (isAnswer(result) && result.status < 400) {
        queue.unread++;
        this.#turns.take(() => {
          queue.unread--;
          resolve(result);
        });
        return this.#pacer.release(queue);
      }
      resolve(result);
      // After a refusal, the caller gets to pause the host before the next request starts.
      setImmediate(() => this.#pacer.release(queue));
    });
  }

  #exchange(request: Request, done: (result: Answer | Cause, latencyMs: number) => void): void {
    if (++this.requests >= this.#maxRequests) queueMicrotask(() => this.requestsLeft <= 0 && this.#pacer.cancelWaiting());
    const route = this.connector.routeTo(originOf(request.url));
    const exchange: Exchange = new Exchange(this.#clients as Clients, route, request, (result) => {
      this.#running.delete(exchange);
      if (result instanceof Promise) result.then((answer) => done(this.stopped ?? answer, exchange.latencyMs));
      else done(result, exchange.latencyMs);
    });
    this.#running.add(exchange);
  }

  // Outside the pacer: the request that needs the certificate holds a slot, and would wait for itself.
  async #fetchIssuer(url: string): Promise<Buffer | undefined> {
    await this.#loadClients();
    if (this.stopped ?? this.overBudget) return undefined;
    const result = await new Promise<Answer | Cause>((done) => this.#exchange({ ...ISSUER_REQUEST, url }, done));
    if (isAnswer(result)) return result.status >= 500 || (result.status >= 300 && result.status < 400) ? undefined : result.body;
    // An empty body says that the certificate is definitely not to be had.
    return verdictOf(result.reason) === 'broken' || hasTrait(result.reason, 'guarded') ? Buffer.alloc(0) : undefined;
  }
}
