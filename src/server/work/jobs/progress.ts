import type { Context } from '../../store/context.ts';
import { isOutage } from '../../store/outage.ts';
import { sleepUnlessAborted } from '../../store/time.ts';

/**
 * Runs a crawl, and calls `save` every `everyMs` meanwhile. `save` resolves to false when the crawl was cancelled or taken over,
 * which fires the crawl's signal, as `stop` does. A crawl that fails resolves to its error.
 */
export async function withProgress<Result>(
  { log }: Context,
  { stop, everyMs, save }: { stop: AbortSignal; everyMs: number; save(): Promise<boolean> },
  crawl: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | Error> {
  const ending = new AbortController();
  const end = (): void => ending.abort();
  stop.addEventListener('abort', end, { signal: ending.signal });
  if (stop.aborted) end();
  async function keepSaving(): Promise<void> {
    while (await sleepUnlessAborted(everyMs, ending.signal)) {
      try {
        if (!(await save())) end();
      } catch (error) {
        if (!isOutage(error)) log.warn({ err: error }, 'could not store progress');
      }
    }
  }
  const saving = keepSaving();
  const outcome = await crawl(ending.signal).catch((error: unknown) =>
    error instanceof Error ? error : new Error(String(error)),
  );
  end();
  await saving;
  return outcome;
}
