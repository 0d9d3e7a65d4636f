// One page in a clean profile: opens it, waits until it is built, and reads it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession } from 'playwright-core';
import { PULSE, SCROLL, snapshot } from './in-page.ts';
import type { Errand, View } from './sight.ts';
import type { Traffic } from './traffic.ts';
import type { Watch } from './watch.ts';

const POLL_MS = 60;
const QUIET_POLLS = 4;
/** How long a page may keep changing, or stay empty, once it waits for no request. */
const RESTLESS_MS = 3000;
const FIRST_MESSAGE_MS = 2000;

export class Tab {
  readonly #session: CDPSession;
  readonly #frameId: string;
  readonly #traffic: Traffic;
  readonly #watch: Watch;
  /** Requests on Chromium's own connections, and WebSockets that have yet to say anything. */
  readonly #awaited = new Set<string>();
  #navigating = true;

  constructor(session: CDPSession, frameId: string, traffic: Traffic, watch: Watch) {
    this.#session = session;
    this.#frameId = frameId;
    this.#traffic = traffic;
    this.#watch = watch;
  }

  /** Fills in the traffic's sight. */
  async open(errand: Errand, mostCharacters: number): Promise<void> {
    const { sight } = this.#traffic;
    await this.#listen(errand);
    const navigation = this.#session.send('Page.navigate', { url: errand.url }).then(
      ({ errorText }) => {
        sight.error = errorText;
        this.#navigating = false;
        if (errorText && errorText !== 'net::ERR_ABORTED') this.#traffic.ended = true;
      },
      () => {},
    );
    const views: View[] = [];
    while (await this.#settle()) {
      const { documents } = this.#traffic;
      const view = await this.#read<View>(snapshot(mostCharacters));
      const isCurrent = view && documents === this.#traffic.documents;
      const waits = !isCurrent || errand.mayPass?.({ ...sight, views: [view] });
      if (waits && !this.#watch.overdue) continue;
      if (!isCurrent) break;
      views.push(view);
      const scrolls = errand.job.needs(sight.url) === 'links' && !this.#watch.overdue;
      const more =
        scrolls &&
        (await this.#read<boolean>(SCROLL)) &&
        (await this.#settle()) &&
        (await this.#read<View>(snapshot(mostCharacters)));
      if (documents !== this.#traffic.documents) {
        views.length = 0;
        continue;
      }
      if (more) views.push(more);
      break;
    }
    // Its error is the only word on why a document did not load.
    if (this.#traffic.ended) await Promise.race([navigation, sleep(1000, undefined, { ref: false })]);
    sight.views = views.filter(({ url }) => /^https?:/.test(url));
    if (views.some(({ cut }) => cut)) sight.shortfall ??= 'The page is too large.';
  }

  async #listen({ relayed }: Errand): Promise<void> {
    const session = this.#session;
    const done = ({ requestId }: { requestId: string }): void => void this.#awaited.delete(requestId);
    session.on('Network.webSocketCreated', async (socket) => {
      this.#awaited.add(socket.requestId);
      if (await this.#traffic.takeSocket(socket.url)) await sleep(FIRST_MESSAGE_MS, undefined, { ref: false });
      done(socket);
    });
    session.on('Network.webSocketFrameReceived', done).on('Network.webSocketClosed', done);
    if (!relayed) {
      session.on('Network.requestWillBeSent', ({ requestId, type, frameId }) => {
        const builds = type === 'Script' || type === 'XHR' || type === 'Fetch';
        if (type === 'Document' && frameId === this.#frameId) this.#awaited.clear();
        if (builds || (type === 'Document' && frameId === this.#frameId)) this.#awaited.add(requestId);
      });
      const lacks = (type: string): void => {
        if (type === 'XHR' || type === 'Fetch') this.#traffic.sight.deprived ??= 'A request for data failed.';
      };
      session.on('Network.loadingFailed', ({ type, errorText }) => errorText !== 'net::ERR_ABORTED' && lacks(type));
      session.on('Network.responseReceived', ({ type, response: { status } }) => {
        if (status === 403 || status === 429 || status >= 500) lacks(type);
      });
      session.on('Network.loadingFinished', done).on('Network.loadingFailed', done);
    }
    await session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 });
  }

  /** Waits until the page rests or its time is up. False if there is no page to look at. */
  async #settle(): Promise<boolean> {
    const traffic = this.#traffic;
    let [last, quiet, restlessMs, documents] = ['', 0, 0, 0];
    while (quiet < QUIET_POLLS) {
      await sleep(POLL_MS);
      if (traffic.ended) return false;
      const busy = this.#navigating || traffic.queued + traffic.running + this.#awaited.size > 0;
      if (this.#watch.overdue) {
        traffic.sight.shortfall ??= `The page was still loading after ${this.#watch.seconds} s.`;
        return !this.#navigating && traffic.sight.head !== undefined;
      }
      if (documents !== traffic.documents) [documents, restlessMs] = [traffic.documents, 0];
      const pulse = busy ? '' : await this.#evaluate<string>(PULSE);
      if (!busy) restlessMs += POLL_MS;
      const state = busy ? '' : restlessMs > RESTLESS_MS ? String(traffic.changes) : pulse && `${traffic.changes} ${pulse}`;
      quiet = state && state === last ? quiet + 1 : 0;
      last = state ?? '';
    }
    return !traffic.ended;
  }

  /** In a world of its own, where the page's scripts have changed nothing. */
  async #read<T>(expression: string): Promise<T | undefined> {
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
