import { setImmediate } from 'node:timers/promises';

/**
 * Turns many calls into few: those that come while one batch is under way make up the next.
 * `work` resolves to a result for each item, in their order. If it rejects, so do all the calls of that batch.
 */
export function gathering<Item, Result>(
  most: number,
  work: (items: Item[]) => Promise<readonly Result[]>,
): (item: Item) => Promise<Result> {
  const waiting: { item: Item; resolve(result: Result): void; reject(error: unknown): void }[] = [];
  let working = false;

  async function drain(): Promise<void> {
    working = true;
    while (await setImmediate().then(() => waiting.length > 0)) {
      const batch = waiting.splice(0, most);
      try {
        const results = await work(batch.map(({ item }) => item));
        for (const [at, { resolve }] of batch.entries()) resolve(results[at] as Result);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    working = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!working) void drain();
    });
}
