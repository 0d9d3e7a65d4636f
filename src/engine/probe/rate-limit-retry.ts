// Waits out one URL's "too many requests", and tells a host that is busy from a URL that always says so.

import type { Answer } from '../../model/outcome.ts';
import type { Network } from '../net/network.ts';
import type { HostQueue } from '../net/pace.ts';
import { LONGEST_WAIT_MS, retryAfterMs } from '../net/throttle.ts';

const MOST_REFUSALS_ALONE = 3;

export class Patience {
  refusals = 0;
  readonly #network: Network;
  readonly #lane: HostQueue;
  /** How often it was refused again although other URLs had got through. */
  #alone = 0;
  #passedAtRefusal = 0;
  #blamesHost = true;

  constructor(network: Network, lane: HostQueue) {
    this.#network = network;
    this.#lane = lane;
  }

  /** How long this URL should wait by itself before it lines up again, or undefined to give it up. */
  refused({ status, headers }: Answer): number | undefined {
    const { throttle } = this.#lane;
    const asked = retryAfterMs(headers['retry-after'], headers.date, Date.now());
    const isAlone = this.refusals > 0 && throttle.passed > this.#passedAtRefusal;
    this.#passedAtRefusal = throttle.passed;
    if (!this.refusals++) throttle.refusedUrls++;
    if (isAlone || !this.#blamesHost) this.#alone++;
    // A busy host may well turn the same URL away twice. A 503 beside working pages is that page's own.
    if (this.#alone > (status === 503 ? 0 : 1)) {
      if (this.#blamesHost) throttle.discountUrl();
      this.#blamesHost = false;
      return this.#alone > MOST_REFUSALS_ALONE || (asked ?? 0) > LONGEST_WAIT_MS ? undefined : (asked ?? 1000 * this.#alone);
    }
    const again = throttle.refused(performance.now(), asked, isAlone);
    this.#network.cancelIfGivenUp(this.#lane);
    return again ? 0 : undefined;
  }
}
