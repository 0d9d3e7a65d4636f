// How each checker is called. Real pages link to the internet, so every one is kept to loopback.
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
export const CACHE = 'links.cache';
const LOOPBACK = 'http://127\\.0\\.0\\.1:';

/**
 * Each gives the command line for a site's start URL. `external` is set only for a site whose other hosts are all on loopback,
 * and `pages` for one with more than the default limit.
 */
export const TOOLS = {
  linkproof: (url, { external, pages }) => [
    ...[process.execPath, CLI, 'check', url, '--format', 'json'],
    ...(external ? ['--allow-network', '127.0.0.1'] : ['--no-external']),
    ...(pages ? ['--max-pages', String(pages)] : []),
  ],
  'linkproof-again': (url, site) => [...TOOLS.linkproof(url, site), '--cache', CACHE],
  muffet: (url) => ['muffet', '--include', `^${LOOPBACK}`, url],
  linkinator: (url) => ['linkinator', url, '--recurse', '--check-css', '--check-fragments', '--skip', `^(?!${LOOPBACK})`],
  wget: (url) => ['wget', '--spider', '--recursive', '--level=inf', '--page-requisites', '--no-directories', '--quiet', url],
};
