import type { Cause } from '../../model/outcome.ts';
import { hostOf, originOf } from '../../util/url-parts.ts';
import { decode } from '../extract/decode.ts';
import type { Network } from '../net/network.ts';
import type { Probed } from './job.ts';

const AGENT = 'Linkproof';
/** RFC 9309 asks crawlers to read at least this much. */
const MOST_BYTES = 500 * 1024;
const LONGEST_CRAWL_DELAY_S = 10;
const FORBIDDEN: Cause = { reason: 'robots', evidence: "The site's robots.txt asks robots to stay away from it." };
const UNREADABLE: Cause = {
  reason: 'robots',
  evidence: "The site's robots.txt fails with a server error, which means stay away.",
  temporary: true,
};

type RobotsRules = (url: string) => Cause | undefined;

/** Each origin's robots.txt, fetched once. */
export class Robots {
  readonly #fetch: (url: string) => Promise<Probed>;
  readonly #network: Network;
  readonly #files = new Map<string, Promise<Probed>>();
  readonly #rules = new Map<string, Promise<RobotsRules>>();

  constructor(network: Network, fetch: (url: string) => Promise<Probed>) {
    this.#fetch = fetch;
    this.#network = network;
  }

  file(origin: string): Promise<Probed> {
    if (!this.#files.has(origin)) this.#files.set(origin, this.#fetch(`${origin}/robots.txt`));
    return this.#files.get(origin) as Promise<Probed>;
  }

  async skipReason(url: string): Promise<Cause | undefined> {
    const origin = originOf(url);
    if (!this.#rules.has(origin)) this.#rules.set(origin, this.#read(origin));
    return (await this.#rules.get(origin))?.(url);
  }

  async #read(origin: string): Promise<RobotsRules> {
    const { outcome, answer } = await this.file(origin);
    if (!answer) return () => (outcome.reason === 'server-error' ? UNREADABLE : undefined);
    // Its types describe an ES module, though it is a CommonJS one.
    const parse = (await import('robots-parser')).default as unknown as typeof import('robots-parser').default;
    const robots = parse(`${origin}/robots.txt`, decode(answer.body.subarray(0, MOST_BYTES)).source);
    const delay = robots.getCrawlDelay(AGENT);
    if (delay && delay > 0) {
      const { pace } = this.#network.queueOf(hostOf(`${origin}/`));
      pace.rate = Math.min(pace.rate ?? Infinity, 1 / Math.min(delay, LONGEST_CRAWL_DELAY_S));
    }
    return (url) => (robots.isAllowed(url, AGENT) === false ? FORBIDDEN : undefined);
  }
}
