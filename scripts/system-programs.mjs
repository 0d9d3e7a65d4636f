// The tests run against real programs. Installs the missing ones with apt, or names them.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const onPath = (name) => (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));
const debianPostgres = () =>
  existsSync('/usr/lib/postgresql') &&
  readdirSync('/usr/lib/postgresql').some((version) => existsSync(`/usr/lib/postgresql/${version}/bin/initdb`));

const PACKAGES = {
  openssl: () => onPath('openssl'),
  postgresql: () => debianPostgres() || onPath('initdb'),
  chromium: () => process.env.LINKPROOF_BROWSER || ['chromium', 'chromium-browser', 'google-chrome'].some(onPath),
};
const missing = () => Object.keys(PACKAGES).filter((name) => !PACKAGES[name]());

if (missing().length && onPath('apt-get')) {
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '-n'];
  for (const step of [['update'], ['install', '-y', '--no-install-recommends', ...missing()]]) {
    const [command, ...args] = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', ...step];
    spawnSync(command, args, { stdio: ['ignore', 2, 2] });
  }
}
if (missing().length) {
  console.error(`The tests need these programs, which could not be installed with apt: ${missing().join(', ')}.`);
  process.exit(1);
}
