import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';

/** Resolves to what `check` returns, once that is truthy and it does not throw. A long wait asks less often. */
export async function until(check) {
  for (const began = Date.now(); ; await sleep(Math.min(20 + (Date.now() - began) / 8, 200))) {
    try {
      return (await check()) || expect.fail(`Still waiting for ${check}`);
    } catch (error) {
      if (Date.now() - began > 45_000) throw error;
    }
  }
}
