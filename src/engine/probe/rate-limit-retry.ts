// Retries one URL after "too many requests", and tells a busy host from a URL that always answers so.

import type { Answer } from '../../model/outcome.ts';
import type { Network } from '../net/network.ts';
import type { HostQueue } from '../net/pace.ts';
import { LONGEST_WAIT_MS, retryAfterMs } from '../net/throttle.ts';

const MOST_REFUSALS_ALONE = 3;

export class RateLimitRetry {
  refusals = 0;
  readonly #network: Network;
  readonly #queue: HostQueue;
  /** How often it was refused again although other URLs had got through. */
  #refusedAlone = 0;
  #passedAtRefusal = 0;
  #countsAgainstHost = true;

  constructor(network: Network, queue: HostQueue) {
    this.#network = network;
    this.#queue = queue;
  }

  /** How long this URL should wait before it is queued again, or undefined to give it up. */
  refused({ status, headers }: Answer): number | undefined {
    const { throttle } = this.#queue;
    const asked = retryAfterMs(headers['retry-after'], headers.date, Date.now());
    const isAlone = this.refusals > 0 && throttle.passed > this.#passedAtRefusal;
    this.#passedAtRefusal = throttle.passed;
    if (!this.refusals++) throttle.refusedUrls++;
    if (isAlone || !this.#countsAgainstHost) this.#refusedAlone++;
    // A busy host may refuse one URL twice. A 503 while other URLs work is that URL's own fault.
    if (this.#refusedAlone > (status === 503 ? 0 : 1)) {
      if (this.#countsAgainstHost) throttle.discountUrl();
      this.#countsAgainstHost = false;
      return this.#refusedAlone > MOST_REFUSALS_ALONE || (asked ?? 0) > LONGEST_WAIT_MS
        ? undefined
        : (asked ?? 1000 * this.#refusedAlone);
    }
    const again = throttle.refused(performance.now(), asked, isAlone);
    this.#network.cancelIfGivenUp(this.#queue);
    return again ? 0 : undefined;
  }
}
