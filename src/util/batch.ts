import { setImmediate } from 'node:timers/promises';
import DataLoader from 'dataloader';
import pLimit from 'p-limit';

/**
 * Runs one batch at a time: the calls that arrive meanwhile make up the next.
 * `work` resolves to a result for each item, in their order. If it rejects, so do all the calls of that batch.
 */
export function batched<Item, Result>(
  maxBatchSize: number,
  work: (items: readonly Item[]) => Promise<readonly Result[]>,
): (item: Item) => Promise<Result> {
  const inTurn = pLimit(1);
  const loader = new DataLoader<Item, Result>((items) => inTurn(work, items), {
    cache: false,
    maxBatchSize,
    batchScheduleFn: (dispatch) => void inTurn(setImmediate).then(dispatch),
  });
  return (item) => loader.load(item);
}
