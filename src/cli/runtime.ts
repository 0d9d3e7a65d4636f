// V8 flags. Only for the command and the server, since the library must not change its caller's process.
import { setFlagsFromString } from 'node:v8';

/** Optimising the HTTP parser's WebAssembly costs each crawl 0.1 s and 45 MB, and saves less than that. */
const UNOPTIMISED_PARSER = '--liftoff-only';
/** Most runs are short, and gain more from optimised code that comes soon than from code that is a little better. */
const LESS_INLINING = '--max-inlined-bytecode-size-cumulative=200';
/** Left alone, V8 lets the heap grow to four times what is in use. In a long run, memory matters more than collecting time. */
const SMALL_HEAP = '--heap-growing-percent=30';

export function tuneServerRuntime(): void {
  setFlagsFromString(`${UNOPTIMISED_PARSER} ${SMALL_HEAP}`);
}

function setAfter(ms: number, flags: string): void {
  setTimeout(() => setFlagsFromString(flags), ms).unref();
}

/**
 * A changed flag voids the cached bytecode of whatever loads later, Node's own modules too, so they are set late. A crawl has
 * loaded its code by its first turn of the event loop, and needs the parser's flag before its first connection.
 */
export function tuneRuntime(isCrawl: boolean): void {
  setAfter(isCrawl ? 0 : 60, `${UNOPTIMISED_PARSER} ${LESS_INLINING}`);
  setAfter(2000, SMALL_HEAP);
}
