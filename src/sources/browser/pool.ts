// A few Chromium processes, each started when it is first needed and replaced when a page has taken it down.
import { availableParallelism } from 'node:os';
import type { Chromium } from './chromium.ts';
import { Seats } from './seats.ts';

interface Seat {
  chromium?: Promise<Chromium>;
}

export const POOL_SIZE = Math.max(2, Math.min(4, availableParallelism()));

export class Pool {
  readonly #path: string;
  readonly #seats: Seat[] = Array.from({ length: POOL_SIZE }, () => ({}));
  readonly #lender = new Seats(this.#seats);
  #closed = false;

  constructor(path: string) {
    this.#path = path;
  }

  /** Resolves to undefined if the pool closes first, or the work is no longer `wanted` when its turn comes. */
  use<T>(wanted: () => boolean, work: (chromium: Chromium) => Promise<T>): Promise<T | undefined> {
    return this.#lender.use(async (seat) => {
      const last = await seat.chromium?.catch(() => undefined);
      const isAlive = last?.browser.isConnected();
      if (!isAlive) await last?.close();
      if (this.#closed || !wanted()) return undefined;
      // Playwright takes a good part of a second to load.
      if (!isAlive) seat.chromium = import('./chromium.ts').then((loaded) => loaded.Chromium.start(this.#path));
      return work(await (seat.chromium as Promise<Chromium>));
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#seats.map(async ({ chromium }) => (await chromium)?.close()));
  }
}
