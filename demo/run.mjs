// Serves demo/site on loopback and checks it. Arguments go to the check: npm run demo -- -o report.html
// With --dashboard, the server watches the site instead.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { showDashboard } from './dashboard.mjs';

const SITE = fileURLToPath(new URL('site', import.meta.url));
const TYPES = { '.html': 'text/html; charset=utf-8', '.css': 'text/css', '.svg': 'image/svg+xml' };

const file = (name, status = 200) => [status, { 'content-type': TYPES[extname(name)] }, readFileSync(join(SITE, name))];

const answers = new Map([
  ...readdirSync(SITE).map((name) => [`/${name}`, file(name)]),
  ['/', file('index.html')],
  ['/opening-hours', [301, { location: '/visit.html' }, '']],
  // A page that is gone, on a server that will not admit it.
  ['/harvest-fair', file('not-found.html', 200)],
  ['/trade-prices.pdf', [403, { 'content-type': 'text/plain' }, 'Forbidden']],
]);

const server = createServer((request, response) => {
  const [status, headers, body] = answers.get(request.url) ?? file('not-found.html', 404);
  response.writeHead(status, headers).end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const command = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const site = `http://127.0.0.1:${server.address().port}/`;
const args = process.argv.slice(2).filter((arg) => arg !== '--dashboard');

if (process.argv.includes('--dashboard')) {
  await showDashboard(command, site, args);
} else {
  console.error('Checking a small site with faults put there on purpose (demo/site).\n');
  const [code] = await once(
    spawn(process.execPath, [command, 'check', site, '--no-config', ...args], { stdio: 'inherit' }),
    'exit',
  );
  // Finding the faults is the demo's success.
  process.exitCode = code === 2 ? 0 : (code ?? 1);
}
server.close();
