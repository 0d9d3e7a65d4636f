// A few Chromium processes, each started when it is first needed and replaced when a page has taken it down.
import { availableParallelism } from 'node:os';
import type { Chromium } from './chromium.ts';

interface Seat {
  chromium?: Promise<Chromium>;
}

export const POOL_SIZE = Math.max(2, Math.min(4, availableParallelism()));

export class Pool {
  readonly #path: string;
  readonly #seats: Seat[] = Array.from({ length: POOL_SIZE }, () => ({}));
  /** The seat that was freed last is taken first, so a second process starts only when pages overlap. */
  readonly #free = [...this.#seats];
  readonly #waiting: ((seat: Seat) => void)[] = [];
  #closed = false;

  constructor(path: string) {
    this.#path = path;
  }

  /** Resolves to undefined if the pool closes first, or the work is no longer `wanted` when its turn comes. */
  async use<T>(wanted: () => boolean, work: (chromium: Chromium) => Promise<T>): Promise<T | undefined> {
    const seat = this.#free.pop() ?? (await new Promise<Seat>((take) => this.#waiting.push(take)));
    try {
      const last = await seat.chromium?.catch(() => undefined);
      const isAlive = last?.browser.isConnected();
      if (!isAlive) await last?.close();
      if (this.#closed || !wanted()) return undefined;
      // Playwright takes a good part of a second to load.
      if (!isAlive) seat.chromium = import('./chromium.ts').then((loaded) => loaded.Chromium.start(this.#path));
      return await work(await (seat.chromium as Promise<Chromium>));
    } finally {
      const next = this.#waiting.shift();
      if (next) next(seat);
      else this.#free.push(seat);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#seats.map(async ({ chromium }) => (await chromium)?.close()));
  }
}
