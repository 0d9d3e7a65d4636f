// Installs and builds what this checkout lacks. Talks on stderr, so a report on stdout stays clean.
// A light install holds what `check` and `fix` need. A full one adds the server, the dashboard and the development tools.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { requireSupportedNode } from './node-version.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const LIGHT = 'scripts/light';
const NODE = `${process.version} ${process.platform} ${process.arch}`;
const NODE_STAMP = join(ROOT, 'node_modules/.installed-for');
const BUILD_STAMP = join(ROOT, 'dist/.built');

const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
const hasPackage = (name) => existsSync(join(ROOT, 'node_modules', name, 'package.json'));

function packagesOf(folder) {
  const { dependencies, devDependencies } = JSON.parse(textOf(join(ROOT, folder, 'package.json')));
  return Object.keys({ ...dependencies, ...devDependencies });
}

export const lightPackages = () => packagesOf(LIGHT);
export const hasFullInstall = () => packagesOf('.').every(hasPackage);

/** npm picks native binaries for the Node that it runs on, so an install holds only for that one. */
export const recordInstall = () => writeFileSync(NODE_STAMP, NODE);
export const recordBuild = (size) => writeFileSync(BUILD_STAMP, size);

function changedAt(path) {
  const stats = statSync(join(ROOT, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(join(ROOT, path)).map((name) => changedAt(join(path, name))));
}

function run(what, command, args) {
  console.error(`${what}…`);
  // On Windows npm is a batch file, which only a shell can run.
  const options = { cwd: ROOT, stdio: ['ignore', 2, 2], shell: !args };
  if (spawnSync(command, args ?? [], options).status !== 0) process.exit(1);
}

/** `wanted` is 'light' or 'full'. Returns the size that is now installed: a full install is never cut down. */
export function install(wanted) {
  requireSupportedNode();
  // Only a full install has Vite, which builds the dashboard.
  const size = hasPackage('vite') ? 'full' : wanted;
  const isCurrent =
    textOf(NODE_STAMP) === NODE &&
    changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json') &&
    (size === 'full' ? hasFullInstall() : lightPackages().every(hasPackage));
  if (isCurrent) return size;
  rmSync(BUILD_STAMP, { force: true });
  const [what, only] = size === 'full' ? ['all dependencies', ''] : ['what a check needs', ` --workspace ${LIGHT}`];
  run(`Installing ${what}`, `npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund${only}`);
  recordInstall();
  return size;
}

export function installAndBuild(wanted) {
  const size = install(wanted);
  const sources = ['src', 'web', 'scripts', 'package.json', 'package-lock.json'];
  if (textOf(BUILD_STAMP) === size && changedAt('dist/.built') >= Math.max(...sources.map(changedAt))) return;
  rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
  run('Building', process.execPath, ['scripts/build.mjs', ...(size === 'full' ? [] : ['--quick'])]);
  recordBuild(size);
}
