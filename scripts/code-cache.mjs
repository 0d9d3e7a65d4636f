// Caches the bytecode of dist/check/ for this Node, which src/cli/code-cache.ts reads. Run it with no V8 flags.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const FOLDER = 'dist/check';
const caches = join(FOLDER, `${process.version}-${process.platform}-${process.arch}`);

mkdirSync(caches, { recursive: true });
for (const name of readdirSync(FOLDER).filter((each) => each.endsWith('.js'))) {
  // V8 would otherwise compile each function at its first call. A cache holds for the flags that are set when it is written.
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(join(FOLDER, name), 'utf8'), { filename: name });
  setFlagsFromString('--lazy');
  writeFileSync(join(caches, `${name}.cache`), script.createCachedData());
}
