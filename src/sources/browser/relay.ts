// Makes a page's request with the crawl's own client, so that guards, pace, proxies and certificates are the crawl's.
import type { Request } from '../../engine/net/exchange.ts';
import type { Network } from '../../engine/net/network.ts';
import { retryAfterMs } from '../../engine/net/throttle.ts';
import { type Answer, type Cause, type Headers, isAnswer } from '../../model/outcome.ts';
import { hostOf } from '../../util/url-parts.ts';

const MOST_REFUSALS = 3;
const KEPT_BYTES = 64 * 1024 * 1024;
const KEPT_ANSWERS = 5000;
/** These describe the transfer, which is over, or would have Chromium call on someone by itself. */
const NOT_PASSED_ON = /^(?:content-(?:encoding|length)|transfer-encoding|connection|keep-alive|alt-svc|nel|report-to|:.*)$/;

export const fieldsOf = (headers: Headers): string[] =>
  Object.entries(headers).flatMap(([name, values]) =>
    NOT_PASSED_ON.test(name) || values === undefined ? [] : values.split('\n').map((value) => `${name}: ${value}`),
  );

const mayBeKept = (result: Answer | Cause): result is Answer =>
  isAnswer(result) && result.status === 200 && !result.cut && !/no-store/i.test(result.headers['cache-control'] ?? '');

export class Relay {
  readonly #network: Network;
  /** Each page has a clean profile, so without these the server would send its bundle again for every page. */
  readonly #kept = new Map<string, { result: Promise<Answer | Cause>; bytes: number }>();
  #keptBytes = 0;

  constructor(network: Network) {
    this.#network = network;
  }

  /** Waits out a throttle, as the crawl does. */
  async send(request: Request, rank: number): Promise<Answer | Cause> {
    const lane = this.#network.queueOf(hostOf(request.url));
    for (let refusals = 1; ; refusals++) {
      const result = await this.#network.request(request, rank);
      if (!isAnswer(result) || result.status !== 429) return result;
      const asked = retryAfterMs(result.headers['retry-after'], result.headers.date, Date.now());
      const again = lane.throttle.refused(performance.now(), asked, false);
      this.#network.cancelIfGivenUp(lane);
      if (!again || refusals >= MOST_REFUSALS) return result;
    }
  }

  /** For scripts and stylesheets: asks once in a run, while there is room to keep the answer. */
  sendOnce(request: Request, rank: number): Promise<Answer | Cause> {
    const key = `${request.headers.origin ?? ''} ${request.url}`;
    const entry = this.#kept.get(key) ?? { result: this.send(request, rank), bytes: 0 };
    const isNew = !this.#kept.delete(key);
    this.#kept.set(key, entry);
    if (!isNew) return entry.result;
    return entry.result.then((result) => {
      if (this.#kept.get(key) !== entry) return result;
      if (mayBeKept(result)) {
        entry.bytes = result.body.length;
        this.#keptBytes += entry.bytes;
        this.#makeRoom();
      } else this.#kept.delete(key);
      return result;
    });
  }

  #makeRoom(): void {
    for (const [key, { bytes }] of this.#kept) {
      if (this.#keptBytes <= KEPT_BYTES && this.#kept.size <= KEPT_ANSWERS) return;
      this.#kept.delete(key);
      this.#keptBytes -= bytes;
    }
  }
}
