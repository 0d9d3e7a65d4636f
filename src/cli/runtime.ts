import { setFlagsFromString } from 'node:v8';

/** Optimising the WebAssembly of the HTTP parser costs each crawl a tenth of a second and 45 MB, and never earns that back. */
export function leaveParserUnoptimised(): void {
  setFlagsFromString('--liftoff-only');
}

const FLAGS = [
  // Left alone, V8 lets the heap grow to four times what is in use.
  '--heap-growing-percent=100',
  // Most runs are short, and gain more from optimised code that comes soon than from code that is a little better.
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-regexp-tier-up',
  // A link's places die together once it is known to work, which V8 takes for a reason to make them all old.
  '--no-allocation-site-pretenuring',
  '--semi-space-growth-factor=8',
];

/**
 * Only the command may do this: the library's process is not ours to tune. Call it once the engine is loaded, since a
 * changed flag makes Node compile its own modules anew.
 */
export function tuneRuntime(): void {
  leaveParserUnoptimised();
  for (const flag of FLAGS) setFlagsFromString(flag);
  // A long run has a large heap, and there memory matters more than the time that collecting takes.
  setTimeout(setFlagsFromString, 2000, '--heap-growing-percent=30').unref();
}
