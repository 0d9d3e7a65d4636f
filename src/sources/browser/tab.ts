// One page in a clean profile: opens it, waits until it is built, and reads it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession } from 'playwright-core';
import { DOM_SUMMARY, SCROLL, serializeDom } from './in-page.ts';
import type { Interceptor } from './interceptor.ts';
import type { Dom } from './snapshot.ts';
import type { PageTask } from './task.ts';
import type { Watchdog } from './watchdog.ts';

const POLL_MS = 60;
const QUIET_POLLS = 4;
/** How long a page may keep changing, or stay empty, once it has no pending request. */
const UNSETTLED_LIMIT_MS = 3000;
const FIRST_MESSAGE_MS = 2000;

export class Tab {
  readonly #session: CDPSession;
  readonly #frameId: string;
  readonly #interceptor: Interceptor;
  readonly #watchdog: Watchdog;
  /** Requests on Chromium's own connections, and WebSockets that have not yet received a message. */
  readonly #pending = new Set<string>();
  #navigating = true;

  constructor(session: CDPSession, frameId: string, interceptor: Interceptor, watchdog: Watchdog) {
    this.#session = session;
    this.#frameId = frameId;
    this.#interceptor = interceptor;
    this.#watchdog = watchdog;
  }

  /** Fills in the interceptor's snapshot. */
  async open(task: PageTask, mostCharacters: number): Promise<void> {
    const { snapshot } = this.#interceptor;
    await this.#listen(task);
    const navigation = this.#session.send('Page.navigate', { url: task.url }).then(
      ({ errorText }) => {
        snapshot.error = errorText;
        this.#navigating = false;
        if (errorText && errorText !== 'net::ERR_ABORTED') this.#interceptor.ended = true;
      },
      () => {},
    );
    const doms: Dom[] = [];
    while (await this.#settle()) {
      const { documents } = this.#interceptor;
      const dom = await this.#evaluateIsolated<Dom>(serializeDom(mostCharacters));
      const isCurrent = dom && documents === this.#interceptor.documents;
      const waits = !isCurrent || task.shouldWait?.({ ...snapshot, doms: [dom] });
      if (waits && !this.#watchdog.overdue) continue;
      if (!isCurrent) break;
      doms.push(dom);
      const scrolls = task.job.needs(snapshot.url) === 'links' && !this.#watchdog.overdue;
      const more =
        scrolls &&
        (await this.#evaluateIsolated<boolean>(SCROLL)) &&
        (await this.#settle()) &&
        (await this.#evaluateIsolated<Dom>(serializeDom(mostCharacters)));
      if (documents !== this.#interceptor.documents) {
        doms.length = 0;
        continue;
      }
      if (more) doms.push(more);
      break;
    }
    // Only the navigation's result says why a document did not load.
    if (this.#interceptor.ended) await Promise.race([navigation, sleep(1000, undefined, { ref: false })]);
    snapshot.doms = doms.filter(({ url }) => /^https?:/.test(url));
    if (doms.some(({ cut }) => cut)) snapshot.incomplete ??= 'The page is too large.';
  }

  async #listen({ relayed }: PageTask): Promise<void> {
    const session = this.#session;
    const done = ({ requestId }: { requestId: string }): void => void this.#pending.delete(requestId);
    session.on('Network.webSocketCreated', async (socket) => {
      this.#pending.add(socket.requestId);
      if (await this.#interceptor.handleSocket(socket.url)) await sleep(FIRST_MESSAGE_MS, undefined, { ref: false });
      done(socket);
    });
    session.on('Network.webSocketFrameReceived', done).on('Network.webSocketClosed', done);
    if (!relayed) {
      session.on('Network.requestWillBeSent', ({ requestId, type, frameId }) => {
        const buildsPage = type === 'Script' || type === 'XHR' || type === 'Fetch';
        if (type === 'Document' && frameId === this.#frameId) this.#pending.clear();
        if (buildsPage || (type === 'Document' && frameId === this.#frameId)) this.#pending.add(requestId);
      });
      const recordRefusedData = (type: string): void => {
        if (type === 'XHR' || type === 'Fetch') this.#interceptor.snapshot.dataRefused ??= 'A request for data failed.';
      };
      session.on('Network.loadingFailed', ({ type, errorText }) => errorText !== 'net::ERR_ABORTED' && recordRefusedData(type));
      session.on('Network.responseReceived', ({ type, response: { status } }) => {
        if (status === 403 || status === 429 || status >= 500) recordRefusedData(type);
      });
      session.on('Network.loadingFinished', done).on('Network.loadingFailed', done);
    }
    await session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 });
  }

  /** Waits until the page stops changing or its time is up. False if there is no page to read. */
  async #settle(): Promise<boolean> {
    const interceptor = this.#interceptor;
    let [last, quiet, unsettledMs, documents] = ['', 0, 0, 0];
    while (quiet < QUIET_POLLS) {
      await sleep(POLL_MS);
      if (interceptor.ended) return false;
      const busy = this.#navigating || interceptor.queued + interceptor.running + this.#pending.size > 0;
      if (this.#watchdog.overdue) {
        interceptor.snapshot.incomplete ??= `The page was still loading after ${this.#watchdog.seconds} s.`;
        return !this.#navigating && interceptor.snapshot.head !== undefined;
      }
      if (documents !== interceptor.documents) [documents, unsettledMs] = [interceptor.documents, 0];
      const summary = busy ? '' : await this.#evaluate<string>(DOM_SUMMARY);
      if (!busy) unsettledMs += POLL_MS;
      const state = busy
        ? ''
        : unsettledMs > UNSETTLED_LIMIT_MS
          ? String(interceptor.changes)
          : summary && `${interceptor.changes} ${summary}`;
      quiet = state && state === last ? quiet + 1 : 0;
      last = state ?? '';
    }
    return !interceptor.ended;
  }

  /** In an isolated world, where the page's scripts cannot have replaced any built-in. */
  async #evaluateIsolated<T>(expression: string): Promise<T | undefined> {
    const world = await this.#session
      .send('Page.createIsolatedWorld', { frameId: this.#frameId, worldName: 'linkproof' })
      .catch(() => undefined);
    return world && this.#evaluate<T>(expression, world.executionContextId);
  }

  /** Undefined if the document went away meanwhile. */
  async #evaluate<T>(expression: string, contextId?: number): Promise<T | undefined> {
    const evaluated = await this.#session
      .send('Runtime.evaluate', { expression, contextId, returnByValue: true, awaitPromise: true })
      .catch(() => undefined);
    return evaluated?.exceptionDetails ? undefined : evaluated?.result.value;
  }
}
