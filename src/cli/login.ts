import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import * as z from 'zod/mini';
import { call, saveLogin, TOKEN } from '../sources/verifier/login.ts';
import { loginPath } from '../sources/verifier/login-path.ts';
import { oneLine } from '../util/plain-text.ts';
import { UsageError } from '../util/usage-error.ts';
import { newCommand, parseArguments } from './arguments.ts';
import { flag } from './server-flags.ts';

function serverOf(given: string | undefined): string {
  if (!given) throw new UsageError('Name the server, as in: linkproof login --server https://links.example.com');
  const scheme = given.includes('://')
    ? ''
    : /^\s*(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)/.test(given)
      ? 'http://'
      : 'https://';
  const address = scheme + given.trim();
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new UsageError('--server takes an address such as https://links.example.com, without a user or password.');
  return url.origin;
}

/** Asks for the token without echoing it. */
async function promptForToken(): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write("An editor's API token (it is not shown): ");
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const token = await Promise.race([terminal.question('').catch(() => ''), closed]);
  terminal.close();
  process.stderr.write('\n');
  return token;
}

export async function run(args: string[]): Promise<number> {
  const command = newCommand('login', "Let `check` use a server's verifier for links to other sites.")
    .addOption(flag('--server <url>', 'the address of the server'))
    .addOption(flag('--token <token>', "an editor's API token; without one, it is asked for or read from standard input"));
  if (!parseArguments(command, args)) return 0;
  const options = command.opts<{ server?: string; token?: string }>();
  const server = serverOf(options.server);
  const token = (options.token ?? (await (process.stdin.isTTY ? promptForToken() : text(process.stdin)))).trim();
  if (!TOKEN.test(token)) throw new UsageError('Give one API token: on standard input, or in LINKPROOF_TOKEN.');

  const login = { server, token };
  const { name } = await call(login, 'verifications', { urls: [] }, z.object({}))
    .then(() => call(login, 'workspace', undefined, z.object({ name: z.string() })))
    .catch((error: Error) => Promise.reject(new Error(`Cannot sign in to ${server}. ${error.message}`)));
  await saveLogin(login);
  process.stdout.write(`Signed in to ${oneLine(name)} on ${server}. The token is in ${loginPath()}.\n`);
  return 0;
}
