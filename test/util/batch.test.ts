import { expect, test, vi } from 'vitest';
import { batched } from '../../src/util/batch.ts';

test('calls that arrive during a batch make up the next ones, and a failure rejects only its own batch', async () => {
  const batches = [];
  const double = batched(2, (items) => new Promise((resolve, reject) => batches.push({ items, resolve, reject })));
  const started = (count) => vi.waitFor(() => expect(batches).toHaveLength(count), { interval: 1 });

  const results = [double(1)];
  await started(1);
  for (const item of [2, 3, 4]) {
    results.push(double(item));
    await new Promise((resolve) => setImmediate(resolve));
  }
  const outcomes = Promise.allSettled(results);
  expect(batches).toHaveLength(1);
  batches[0].resolve([2]);
  await started(2);
  batches[1].reject(new Error('No'));
  await started(3);
  batches[2].resolve([8]);

  expect(batches.map(({ items }) => items)).toEqual([[1], [2, 3], [4]]);
  expect((await outcomes).map(({ value, reason }) => value ?? reason.message)).toEqual([2, 'No', 'No', 8]);
});
