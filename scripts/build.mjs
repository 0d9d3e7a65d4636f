// Builds dist/. With --quick, which a light install can run, the type declarations and the dashboard are left as they are.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { hasFullInstall, lightPackages, recordBuild, recordInstall } from './checkout.mjs';
import { requireSupportedNode } from './node-version.mjs';
import { checkDependencies, collectBundled, licencesOf, packageOf, sbomOf } from './packages.mjs';

/** Most checks load these, and load them sooner from the bundle. Other libraries are imported from node_modules. */
const BUNDLED = [
  '@csstools/css-tokenizer',
  '@exodus/bytes',
  '@lezer/markdown',
  'commander',
  'entities',
  'github-slugger',
  'html-encoding-sniffer',
  'ignore',
  'ipaddr.js',
  'json5',
  'p-limit',
  'sax',
  'smol-toml',
  'undici',
  'yaml',
  'yocto-queue',
  'zod/mini',
];

/** A light install need not hold what is imported only by way of these files. */
const isServerOnly = (id) => /[\\/]server-commands\.ts$|src[\\/]server[\\/].*\.thread\.ts$/.test(id);

/** undici's Client is offered only HTTP/1.1 and never sends a form. These parts are most of its size, and load TLS and HTTP/2. */
const leaveOutUnusedUndici = {
  name: 'leave-out-unused-undici',
  load: (id) =>
    /undici[\\/]lib[\\/](?:dispatcher[\\/]client-h2|web[\\/]fetch[\\/]body)\.js$/.test(id) ? 'module.exports = {};' : null,
};

/** The tables of Chinese, Japanese and Korean encodings would be a third of what every check loads, so they stay a file. */
const keepTablesApart = {
  name: 'keep-tables-apart',
  resolveId(id, importer) {
    if (id !== './multi-byte.encodings.json') return null;
    this.emitFile({ type: 'asset', fileName: basename(id), source: readFileSync(join(importer, '..', id)) });
    return { id, external: true };
  },
};

/** What every check needs goes in few files, since each file costs start-up time. A group takes its imports with it. */
const groupsOf = (...tests) => tests.map(([name, test], index) => ({ name, test, priority: tests.length - index }));

/** A bundled library takes its own dependencies with it. */
const isExternal = (id, importer = '') =>
  packageOf(id) !== undefined &&
  !relative('.', importer).includes('node_modules') &&
  !BUNDLED.some((name) => `${id}/`.startsWith(`${name}/`));

async function bundle(bundled, input, output) {
  const { build } = await import('rolldown');
  const { viteDynamicImportVarsPlugin, viteImportGlobPlugin } = await import('rolldown/experimental');
  await build({
    input,
    platform: 'node',
    transform: { target: 'node20.19' },
    external: isExternal,
    checks: { pluginTimings: false },
    plugins: [
      // These two bundle the report formats, which render.ts imports by name.
      viteDynamicImportVarsPlugin({ include: /src[\\/]report[\\/]render\.ts$/ }),
      viteImportGlobPlugin(),
      leaveOutUnusedUndici,
      keepTablesApart,
      collectBundled(bundled),
      checkDependencies({ light: lightPackages(), isServerOnly }),
    ],
    output,
  });
}

/** The library, the threads and the commands other than `check`. */
async function buildModules(bundled) {
  const threads = readdirSync('src', { recursive: true }).filter((path) => path.endsWith('.thread.ts'));
  const input = {
    cli: 'src/cli/main.ts',
    index: 'src/index.ts',
    ...Object.fromEntries(threads.map((path) => [basename(path, '.ts'), join('src', path)])),
  };
  const groups = groupsOf(
    ['base', /src[\\/]util[\\/](?:usage-error|version|nearest|plain-text)\.ts$/],
    [
      'settings',
      /src[\\/](?:model[\\/]settings[\\/](?:parse|patterns|start-url)|util[\\/](?:url-parts|file-errors|atomic-write|group-by))\.ts$/,
    ],
    ['engine', /src[\\/]engine[\\/]crawl-site\.ts$/],
  );
  await bundle(bundled, input, { dir: 'dist', codeSplitting: { groups } });
  chmodSync('dist/cli.js', 0o755);
}

/** As scripts, since V8 can cache their bytecode. src/cli/code-cache.ts loads them. */
async function buildCheck(bundled) {
  rmSync('dist/check', { recursive: true, force: true });
  await bundle(
    bundled,
    { main: 'src/cli/check.ts' },
    {
      dir: 'dist/check',
      format: 'cjs',
      strict: true,
      dynamicImportInCjs: false,
      comments: false,
      postBanner: '(function (exports, require, __filename) {',
      postFooter: '})',
      codeSplitting: { groups: groupsOf(['core', /src[\\/]cli[\\/]check\.ts$/]) },
    },
  );
  execFileSync(process.execPath, ['scripts/code-cache.mjs'], { env: { ...process.env, NODE_OPTIONS: '' } });
}

async function buildCode(bundled) {
  await buildModules(bundled);
  await buildCheck(bundled);
}

async function buildTypes() {
  const { build } = await import('tsdown');
  await build({
    config: false,
    entry: { index: 'src/index.ts' },
    fixedExtension: false,
    clean: false,
    logLevel: 'warn',
    checks: { pluginTimings: false },
    dts: { emitDtsOnly: true },
    deps: { onlyBundle: false },
  });
}

async function buildDashboard(bundled) {
  const { build } = await import('vite');
  await build({ root: 'web', logLevel: 'warn', plugins: [collectBundled(bundled)] });
}

requireSupportedNode();
const bundled = new Set();
if (process.argv.includes('--quick')) {
  await buildCode(bundled);
} else if (hasFullInstall()) {
  rmSync('dist', { recursive: true, force: true });
  await buildCode(bundled);
  await buildTypes();
  await buildDashboard(bundled);
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licencesOf(bundled));
  writeFileSync('dist/bundled.cdx.json', sbomOf(bundled));
  // `npm ci` ends with this build, which has shown that the install works on this Node.
  recordInstall();
  recordBuild('full');
} else {
  console.error('A full build needs every dependency: run npm run build, which installs them.');
  process.exit(1);
}
