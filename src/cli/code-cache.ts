// Loads the build of `check` in dist/check/, with the bytecode that the build cached for this Node.
// Node 20 has no compile cache of its own, and parsing the code anew takes longer than checking a README.

// An `import` of one of Node's modules also loads everything that the module offers lazily.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { join } = process.getBuiltinModule('node:path');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const { Script } = process.getBuiltinModule('node:vm');

const FOLDER = fileURLToPath(new URL('./check/', import.meta.url));
/** Written by scripts/code-cache.mjs. V8 ignores a cache that was made under other flags. */
const CACHES = join(FOLDER, `${process.version}-${process.platform}-${process.arch}`);

/** Imported at the top of some file, though many checks never call them. Together they take 10 ms to load. */
const LOADED_AT_FIRST_USE = /^node:(?:child_process|crypto|dns\/promises|net|v8|zlib)$/;

const require = createRequire(FOLDER);
const loaded = new Map<string, object>();

/** The bundler's `import()` makes an object that inherits from this one's prototype. */
const atFirstUse = (name: string): object =>
  new Proxy({}, { get: (_, key) => require(name)[key], getPrototypeOf: () => require(name) });

/** Each file is one function expression, around a CommonJS module. */
export function loadCached(name: string): unknown {
  if (LOADED_AT_FIRST_USE.test(name)) return atFirstUse(name);
  if (!name.startsWith('./') || !name.endsWith('.js')) return require(name);
  let exports = loaded.get(name);
  if (!exports) {
    exports = {};
    loaded.set(name, exports);
    const [filename, cache] = [join(FOLDER, name), join(CACHES, `${name}.cache`)];
    const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
    new Script(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext()(exports, loadCached, filename);
  }
  return exports;
}
