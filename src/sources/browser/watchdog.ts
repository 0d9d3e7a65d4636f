// Abandons a visit when its page takes too much time or memory, or the run stops.
import type { ProbeContext } from '../../engine/probe/context.ts';
import type { Chromium } from './chromium.ts';
import type { Interceptor } from './interceptor.ts';

const TICK_MS = 200;
const MOST_MEGABYTES = 1024;
/** Extra time after the deadline, to read what has loaded. */
const GRACE_MS = 5000;

export const CRASHED = 'The page crashed the browser.';

export class Watchdog {
  /** Resolves to the reason for giving up, if it comes to that. */
  readonly failure: Promise<string>;
  fail: (reason: string) => void = () => {};
  /** Set once the page is open, which starts the clock. */
  interceptor: Interceptor | undefined;
  readonly #allowedMs: number;
  readonly #timer: NodeJS.Timeout;
  #spentMs = 0;

  constructor({ network, timeoutMs }: ProbeContext, chromium: Chromium) {
    this.#allowedMs = 2 * timeoutMs;
    this.failure = new Promise((resolve) => {
      this.fail = resolve;
    });
    let openingMs = 0;
    this.#timer = setInterval(() => {
      const { interceptor } = this;
      if (!interceptor) openingMs += TICK_MS;
      // Time in the crawl's queue does not count against the page.
      else if (!interceptor.queued || interceptor.running) this.#spentMs += TICK_MS;
      if (network.stopped) this.fail(network.stopped.evidence);
      if (!chromium.browser.isConnected() || openingMs > 60_000) this.fail(CRASHED);
      if (this.#spentMs > this.#allowedMs + GRACE_MS) this.fail(`The page kept the browser busy for over ${this.seconds} s.`);
      chromium.memoryMegabytes().then(
        (used) => used > MOST_MEGABYTES && this.fail(`The page took more than ${MOST_MEGABYTES} MB of memory.`),
        () => {},
      );
    }, TICK_MS);
  }

  get seconds(): number {
    return this.#allowedMs / 1000;
  }

  get overdue(): boolean {
    return this.#spentMs > this.#allowedMs;
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
