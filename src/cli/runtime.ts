import { setFlagsFromString } from 'node:v8';

/** Only the command may do this: the library's process is not ours to tune. */
export function tuneRuntime(): void {
  // Optimising the WebAssembly of the HTTP parser costs a tenth of a second and 45 MB, and never earns that back.
  setFlagsFromString('--liftoff-only');
  // Left alone, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=40');
}
