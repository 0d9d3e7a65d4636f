// V8 flags. Only for the command and the server, since the library must not change its caller's process.
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';

/** Optimising the HTTP parser's WebAssembly costs each crawl 0.1 s and 45 MB, and saves less than that. */
const UNOPTIMISED_PARSER = '--liftoff-only';
/** Most runs are short, and gain more from optimised code that comes soon than from code that is a little better. */
const LESS_INLINING = '--max-inlined-bytecode-size-cumulative=200';
/** Left alone, V8 lets the heap grow to four times what is in use. In a long run, memory matters more than collecting time. */
const heapGrowth = (percent: number): string => `--heap-growing-percent=${percent}`;
/** Twice this costs a large crawl 25 MB, since the old generation's limit includes it. */
const YOUNG_GENERATION_BYTES = 16 * 1024 * 1024;

export function tuneServerRuntime(): void {
  setFlagsFromString(`${UNOPTIMISED_PARSER} ${heapGrowth(30)}`);
}

/** Its limit is read only as the process starts, but its growth can be stopped. */
function limitYoungGeneration(): void {
  const size = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space')?.space_size ?? 0;
  if (size >= YOUNG_GENERATION_BYTES) setFlagsFromString('--semi-space-growth-factor=1');
  else setTimeout(limitYoungGeneration, 20).unref();
}

const LARGE_HEAP_BYTES = 400 * 1024 * 1024;

/** The larger the heap, the smaller the share that it may grow by before a collection. */
function limitHeapGrowth(): void {
  const isLarge = getHeapStatistics().used_heap_size > LARGE_HEAP_BYTES;
  setFlagsFromString(heapGrowth(isLarge ? 15 : 30));
  if (!isLarge) setTimeout(limitHeapGrowth, 2000).unref();
}

/**
 * A changed flag voids the cached bytecode of whatever loads later, Node's own modules too, so they are set late. A crawl has
 * loaded its code by its first turn of the event loop, and needs the parser's flag before its first connection.
 */
export function tuneRuntime(isCrawl: boolean): void {
  const tune = (): void => {
    setFlagsFromString(`${UNOPTIMISED_PARSER} ${LESS_INLINING} ${heapGrowth(100)}`);
    limitYoungGeneration();
    setTimeout(limitHeapGrowth, 2000).unref();
  };
  setTimeout(tune, isCrawl ? 0 : 60).unref();
}
