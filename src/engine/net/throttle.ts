// Pauses and slows a host that answers "too many requests". Times are in milliseconds.

/** No URL waits longer than this, and a host that lets nothing through for this long is given up. */
export const LONGEST_WAIT_MS = 30_000;
const LONG_WAITS_TO_GIVE_UP = 3;
const RECENT_MS = 10_000;

/** The wait that a Retry-After header asks for. A date is measured against the server's own clock, when it gives one. */
export function retryAfterMs(value: string | undefined, serverDate: string | undefined, now: number): number | undefined {
  const text = value?.split('\n')[0]?.trim();
  if (!text) return undefined;
  if (/^\d+(?:\.\d+)?$/.test(text)) return Number(text) * 1000;
  const date = /[a-z]/i.test(text) ? Date.parse(/GMT|UTC|Z$|[+-]\d{4}$/.test(text) ? text : `${text} GMT`) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - (Date.parse(serverDate ?? '') || now));
}

export class Throttle {
  givenUp = false;
  /** How many requests have got through. */
  passed = 0;
  pausedUntil = 0;
  /** How many URLs have been refused, less those that turned out to be refused whatever the pace. */
  refusedUrls = 0;
  /** When the recent requests that got through began. */
  #recent: number[] = [];
  #stuckSince: number | undefined;
  #pausedAt = 0;
  #pausesInARow = 0;
  #longWaits = 0;
  /** Requests a second since the last pause; undefined until the first request after it. */
  #rate: number | undefined = Infinity;
  #lastRate = Infinity;
  #doublingMs = 1500;

  accepted(startedAt: number): void {
    this.passed++;
    this.#stuckSince = undefined;
    this.#pausesInARow = 0;
    if (this.#recent.push(startedAt) > 2000) this.#recent = this.#recent.slice(1000);
  }

  /**
   * Takes note of a refusal, and tells whether its URL should be tried again. `onlyThisUrl` means that others have got
   * through since this URL was last refused, so the host's pace is not at fault.
   */
  refused(now: number, askedMs: number | undefined, onlyThisUrl: boolean): boolean {
    if (askedMs !== undefined && askedMs > LONGEST_WAIT_MS) {
      this.givenUp ||= ++this.#longWaits >= LONG_WAITS_TO_GIVE_UP;
      return false;
    }
    this.#stuckSince ??= now;
    const timeLeft = this.#stuckSince + LONGEST_WAIT_MS - now;
    this.givenUp ||= timeLeft <= 0;
    if (this.givenUp) return false;
    if (now >= this.pausedUntil) {
      this.#pausedAt = now;
      this.pausedUntil = now + (askedMs === undefined ? Math.min(1000 * 2 ** this.#pausesInARow++, timeLeft) : 250);
      if (!onlyThisUrl) this.#rate = undefined;
    }
    this.pausedUntil = Math.max(this.pausedUntil, now + (askedMs ?? 0));
    return true;
  }

  /** Called when the refusals came from an outage and not from load. */
  resume(): void {
    this.givenUp = false;
    this.#longWaits = 0;
  }

  /** One URL turned out to be refused at any pace. If no other was refused, the slowdown ends. */
  discountUrl(): void {
    if (--this.refusedUrls === 0) this.#rate = this.#lastRate = Infinity;
  }

  /** The gap after a request that starts now. It stays level at first, and then shrinks faster and faster. */
  gapMs(now: number): number {
    this.#rate ??= this.#rateBeforePause();
    if (this.#rate === Infinity) return 0;
    return 1000 / (this.#rate * 2 ** (((now - this.pausedUntil) / this.#doublingMs) ** 2));
  }

  // Worked out on resuming, since a refusal comes back sooner than the answers that were started beside it.
  #rateBeforePause(): number {
    const recent = this.#recent.filter((at) => at > this.#pausedAt - RECENT_MS);
    this.#recent = [];
    if (!recent.length) return Math.min(this.#lastRate, 2);
    this.#lastRate = (recent.length * 1000) / Math.max(1000, this.pausedUntil - Math.min(...recent));
    this.#doublingMs = Math.min(this.#doublingMs * 2, 60_000);
    return this.#lastRate;
  }
}
