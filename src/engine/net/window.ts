// Finds how many requests at once a server can take, from how long its answers take.

const START = 4;
const LEAST = 2;
/** Differences this small are noise, or our own work, and no visitor would notice them. */
const SLACK_MS = 20;

/** The 70th percentile, not the median: just after the window has grown, only the added requests have had to queue. */
const typical = (values: number[]): number => values.sort((a, b) => a - b)[Math.floor((values.length - 1) * 0.7)] as number;

/** A server that queues requests answers more slowly. The window grows while answers stay quick, and shrinks when not. */
export class ConcurrencyWindow {
  size: number;
  /** Changes with `size`. An answer counts only for the size that its request started under. */
  round = 0;
  readonly #most: number;
  /** The best typical time seen, for each method: a file's HEAD and a page's GET cost a server very different amounts. */
  readonly #usual = new Map<string, number>();
  #samples = new Map<string, number[]>();
  #count = 0;
  #wasFull = false;
  /** Just after it has grown: how many requests then started at once, and at least START. */
  #added = 0;

  constructor(most: number) {
    this.#most = most;
    this.size = Math.min(START, most);
  }

  /** `full` says whether the window was in full use. If not, quick answers are no reason to grow it. */
  answered(round: number, method: string, ms: number, full: boolean): void {
    if (round !== this.round) return;
    const samples = this.#samples.get(method);
    if (samples) samples.push(ms);
    else this.#samples.set(method, [ms]);
    this.#wasFull ||= full;
    // If none of the added requests had to queue, waiting for a whole window of answers would only cost a round trip.
    const isClear = ++this.#count === this.#added && this.#wasFull && this.#allWereUsual();
    if (isClear || this.#count >= Math.max(this.size, START)) this.#resize(this.#next());
  }

  /** A timeout, a dropped connection or an overloaded gateway. Errors come back quickly, so they must never count as speed. */
  overloaded(round: number): void {
    if (round === this.round) this.#resize(Math.max(Math.min(this.size, START), Math.floor(this.size / 2)));
  }

  /** Much quicker answers, such as cached ones, arrive first and say nothing about a queue. */
  #allWereUsual(): boolean {
    return [...this.#samples].every(([method, samples]) =>
      samples.every((ms) => Math.abs((ms + SLACK_MS) / ((this.#usual.get(method) ?? 0) + SLACK_MS) - 1) < 0.1),
    );
  }

  #next(): number {
    let slowdown = 0;
    for (const [method, samples] of this.#samples) {
      const now = typical(samples);
      // A method first seen under load has no baseline, so it starts from the best of the others.
      const best = Math.min(this.#usual.get(method) ?? (this.size > START ? Math.min(...this.#usual.values()) : now), now);
      // At this low concurrency, slowness is not caused by us, so it moves the baseline.
      this.#usual.set(method, this.size <= START ? best + (now - best) / 4 : best);
      slowdown += ((now + SLACK_MS) / (best + SLACK_MS)) * (samples.length / this.#count);
    }
    if (slowdown > 3) return Math.max(LEAST, Math.floor(this.size / 2));
    if (slowdown > 1.5 && this.size > START) return Math.max(START, Math.floor(this.size * 0.75));
    return slowdown < 1.25 && this.#wasFull ? Math.ceil(this.size * 1.6) : this.size;
  }

  #resize(size: number): void {
    const bounded = Math.min(this.#most, size);
    if (bounded !== this.size) this.round++;
    this.#added = bounded > this.size ? Math.max(START, bounded - this.size + 1) : 0;
    this.size = bounded;
    this.#samples = new Map();
    this.#count = 0;
    this.#wasFull = false;
  }
}
