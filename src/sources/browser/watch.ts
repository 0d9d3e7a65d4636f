// Gives a visit up when its page takes too long or too much, or the run stops.
import type { ProbeContext } from '../../engine/probe/context.ts';
import type { Chromium } from './chromium.ts';
import type { Traffic } from './traffic.ts';

const TICK_MS = 200;
const MOST_MEGABYTES = 1024;
/** After the deadline, to read what is there. */
const GRACE_MS = 5000;

export const CRASHED = 'The page crashed the browser.';

export class Watch {
  /** Resolves to the reason for giving up, if it comes to that. */
  readonly failure: Promise<string>;
  fail: (reason: string) => void = () => {};
  /** The clock starts when there is a page. */
  traffic: Traffic | undefined;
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
      const { traffic } = this;
      if (!traffic) openingMs += TICK_MS;
      // Waiting for our own queue is not the page's time.
      else if (!traffic.queued || traffic.running) this.#spentMs += TICK_MS;
      if (network.stopped) this.fail(network.stopped.evidence);
      if (!chromium.browser.isConnected() || openingMs > 60_000) this.fail(CRASHED);
      if (this.#spentMs > this.#allowedMs + GRACE_MS) this.fail(`The page kept the browser busy for over ${this.seconds} s.`);
      chromium.megabytes().then(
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
