// Builds dist/. Development dependencies that the source imports are bundled, which is what keeps start-up short.
// With --quick, the type declarations and the dashboard are left as they are.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'tsdown';

const quick = process.argv.includes('--quick');
const bundled = new Set();

/** Bundling copies other people's code, so their licences ship beside it. */
const noteBundledPackages = {
  name: 'note-bundled-packages',
  moduleParsed({ id }) {
    const folder = id.replaceAll('\\', '/').match(/^[^\0]*\/node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0];
    if (folder) bundled.add(folder);
  },
};

/** undici's Client is offered only HTTP/1.1 and never sends a form. These parts are most of its size, and load TLS and HTTP/2. */
const leaveOutUnusedUndici = {
  name: 'leave-out-unused-undici',
  load: (id) =>
    /undici[\\/]lib[\\/](?:dispatcher[\\/]client-h2|web[\\/]fetch[\\/]body)\.js$/.test(id) ? 'module.exports = {};' : null,
};

/** What every check needs goes in few files, since each file costs start-up time. A group takes its imports with it. */
const GROUPS = [
  ['base', /src[\\/](?:usage-error|version|nearest|report[\\/]plain-text)\.ts$/],
  ['settings', /src[\\/](?:settings[\\/](?:parse|patterns|start-url)|url-parts|file-errors|atomic-write)\.ts$/],
  ['engine', /src[\\/]check\.ts$/],
].map(([name, test], index, all) => ({ name, test, priority: all.length - index }));

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
}

const shared = {
  config: false,
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  clean: false,
  logLevel: 'warn',
  checks: { pluginTimings: false },
};
const threads = readdirSync('src', { recursive: true }).filter((path) => path.endsWith('.thread.ts'));

if (!quick) rmSync('dist', { recursive: true, force: true });
await build({
  ...shared,
  entry: {
    cli: 'src/cli/main.ts',
    index: 'src/index.ts',
    ...Object.fromEntries(threads.map((path) => [path.split(/[\\/]/).at(-1).slice(0, -3), join('src', path)])),
  },
  dts: false,
  deps: { alwaysBundle: [/^zod\/mini/], onlyBundle: false },
  plugins: [leaveOutUnusedUndici, noteBundledPackages],
  outputOptions: { codeSplitting: { groups: GROUPS } },
});
if (!quick) {
  await build({ ...shared, entry: { index: 'src/index.ts' }, dts: { emitDtsOnly: true }, deps: { onlyBundle: false } });
  if (existsSync('web')) {
    const vite = await import('vite');
    await vite.build({ root: 'web', logLevel: 'warn', plugins: [noteBundledPackages] });
  }
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', [...bundled].sort().map(licenceOf).join('\n\n---\n\n'));
  writeFileSync('dist/.built', '');
}
