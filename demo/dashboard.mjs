// Starts the server on a throw-away folder, has it check the demo site, and opens the dashboard.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const OPENERS = { darwin: 'open', win32: 'explorer' };

/** Resolves to the link that makes the first administrator. */
function setupLinkOf(server) {
  return new Promise((resolve, reject) => {
    let printed = '';
    server.stdout.on('data', (text) => {
      printed += text;
      const link = printed.match(/(http\S+#\S+)\n/)?.[1];
      if (link) resolve(new URL(link));
    });
    server.on('exit', () => reject(new Error('The server did not start.')));
  });
}

/** Makes an account and a monitor, as a person would in the dashboard. */
async function fill(setup, site) {
  async function post(path, body, headers) {
    const init = { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
    const response = await fetch(`${setup.origin}/api/v1/${path}`, init);
    if (!response.ok) throw new Error(await response.text());
    return { ...(await response.json()), cookie: response.headers.get('set-cookie')?.split(';')[0] };
  }
  const account = { email: 'demo@example.com', password: randomBytes(6).toString('hex') };
  const { cookie, csrfToken } = await post('setup', { token: setup.hash.slice(1), ...account });
  const { id } = await post('monitors', { url: site, name: 'Demo site' }, { cookie, 'x-csrf-token': csrfToken });
  return { ...account, address: `${setup.origin}/monitors/${id}` };
}

/** Runs until Ctrl-C. `args` go to `linkproof serve`. */
export async function showDashboard(command, site, args) {
  const data = mkdtempSync(join(tmpdir(), 'linkproof-demo-'));
  const flags = ['--data', data, '--port', '0', '--allow-network', '127.0.0.1/32', '--log-level', 'warn', ...args];
  // A variable that names a real installation must not lead the demo into it.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('LINKPROOF_')));
  // The terminal's Ctrl-C reaches the server too, and a second signal only makes it end sooner.
  const server = spawn(process.execPath, [command, 'serve', ...flags], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit');
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill());
  try {
    const { address, email, password } = await fill(await setupLinkOf(server), site);
    console.log(`The dashboard is at ${address}\n  Email:    ${email}\n  Password: ${password}`);
    console.log(`It watches ${site}, which has faults put there on purpose. Ctrl-C stops both, and deletes the data.`);
    if (process.stdout.isTTY) {
      // Without a desktop there is nothing to open, and the address above will do.
      const opener = spawn(OPENERS[process.platform] ?? 'xdg-open', [address], { stdio: 'ignore', detached: true });
      opener.on('error', () => {}).unref();
    }
    await ended;
  } finally {
    server.kill();
    await ended;
    rmSync(data, { recursive: true, force: true });
  }
}
