// Installs and builds whatever this checkout lacks. Talks on stderr, so a report on stdout stays clean.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function changedAt(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  if (!stats.isDirectory()) return stats.mtimeMs;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => changedAt(join(path, name))));
}

function run(what, command) {
  console.error(`${what}…`);
  if (spawnSync(command, { stdio: ['ignore', 2, 2], shell: true }).status !== 0) process.exit(1);
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  run('Installing dependencies', 'npm ci --include=dev --ignore-scripts --no-audit --no-fund');
}
if (changedAt('dist/.built') < Math.max(...['src', 'web', 'package.json', 'scripts/build.mjs'].map(changedAt))) {
  run('Building', 'node scripts/build.mjs');
}
