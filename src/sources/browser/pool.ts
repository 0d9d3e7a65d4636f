// A few Chromium processes, each started when it is first needed and replaced when it has crashed.
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Chromium } from './chromium.ts';

interface Slot {
  chromium?: Promise<Chromium>;
}

export const POOL_SIZE = Math.max(2, Math.min(4, availableParallelism()));

export class BrowserPool {
  readonly #path: string;
  readonly #limit = pLimit(POOL_SIZE);
  readonly #slots: Slot[] = Array.from({ length: POOL_SIZE }, () => ({}));
  /** A stack, so that a running process is reused before another is started. */
  readonly #free = [...this.#slots];
  #closed = false;

  constructor(path: string) {
    this.#path = path;
  }

  /** Resolves to undefined if the pool closes first, or the work is no longer `wanted` when its turn comes. */
  use<T>(wanted: () => boolean, work: (chromium: Chromium) => Promise<T>): Promise<T | undefined> {
    return this.#limit(async () => {
      const slot = this.#free.pop() as Slot;
      try {
        const last = await slot.chromium?.catch(() => undefined);
        const isAlive = last?.browser.isConnected();
        if (!isAlive) await last?.close();
        if (this.#closed || !wanted()) return undefined;
        // Imported late, because Playwright is slow to load.
        if (!isAlive) slot.chromium = import('./chromium.ts').then((loaded) => loaded.Chromium.start(this.#path));
        return await work(await (slot.chromium as Promise<Chromium>));
      } finally {
        this.#free.push(slot);
      }
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#slots.map(async ({ chromium }) => (await chromium)?.close()));
  }
}
