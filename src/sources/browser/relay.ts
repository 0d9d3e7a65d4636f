// Makes a page's requests with the crawl's HTTP client, so that its address guard, rate limits, proxies and certificates apply.
import { LRUCache } from 'lru-cache';
import type { Request } from '../../engine/net/exchange.ts';
import type { Network } from '../../engine/net/network.ts';
import { retryAfterMs } from '../../engine/net/throttle.ts';
import { type Answer, type Cause, type Headers, isAnswer } from '../../model/outcome.ts';
import { hostOf } from '../../util/url-parts.ts';

const MOST_REFUSALS = 3;
const CACHE_LIMITS = { max: 5000, maxSize: 64 * 1024 * 1024 };
/** These describe the finished transfer, or would make Chromium open connections of its own. */
const DROPPED_HEADERS = /^(?:content-(?:encoding|length)|transfer-encoding|connection|keep-alive|alt-svc|nel|report-to|:.*)$/;

export const headerLinesOf = (headers: Headers): string[] =>
  Object.entries(headers).flatMap(([name, values]) =>
    DROPPED_HEADERS.test(name) || values === undefined ? [] : values.split('\n').map((value) => `${name}: ${value}`),
  );

const isCacheable = (result: Answer | Cause): result is Answer =>
  isAnswer(result) && result.status === 200 && !result.cut && !/no-store/i.test(result.headers['cache-control'] ?? '');

export class Relay {
  readonly #network: Network;
  /** Each page has a clean profile, so without this the server would send its bundle again for every page. */
  readonly #cache = new LRUCache<string, Promise<Answer | Cause>>(CACHE_LIMITS);

  constructor(network: Network) {
    this.#network = network;
  }

  /** Waits and retries after a 429, as the crawl does. */
  async send(request: Request, rank: number): Promise<Answer | Cause> {
    const queue = this.#network.queueOf(hostOf(request.url));
    for (let refusals = 1; ; refusals++) {
      const result = await this.#network.request(request, rank);
      if (!isAnswer(result) || result.status !== 429) return result;
      const retryAfter = retryAfterMs(result.headers['retry-after'], result.headers.date, Date.now());
      const again = queue.throttle.refused(performance.now(), retryAfter, false);
      this.#network.cancelIfGivenUp(queue);
      if (!again || refusals >= MOST_REFUSALS) return result;
    }
  }

  /** For scripts and stylesheets, which are requested once in a run while the cache has room. */
  async sendCached(request: Request, rank: number): Promise<Answer | Cause> {
    const key = `${request.headers.origin ?? ''} ${request.url}`;
    const cached = this.#cache.get(key);
    if (cached) return cached;
    const pending = this.send(request, rank);
    this.#cache.set(key, pending, { size: 1 });
    const result = await pending;
    this.#cache.delete(key);
    if (isCacheable(result)) this.#cache.set(key, pending, { size: result.body.length || 1 });
    return result;
  }
}
