import { once } from 'node:events';
import { type Command, Option } from 'commander';
import * as z from 'zod/mini';
import type { Config } from '../server/config.ts';
import { DEFAULT_REGION, REGION_NAME, REGION_NAME_RULE } from '../server/regions/names.ts';
import * as v from '../settings/values.ts';
import { UsageError } from '../usage-error.ts';
import { newCommand, parseArguments } from './arguments.ts';
import { flag, listFlag, storageOf, variableOf, withStorageFlags } from './server-flags.ts';

const ANONYMOUS = '--anonymous-scans';

const numberFrom = (least: number, most: number) =>
  z.pipe(
    z.transform((text) => (/^\d+$/.test(String(text)) ? Number(text) : -1)),
    v.whole(least, most),
  );
const textThat = (pattern: RegExp, error: string) => z.string().check(z.regex(pattern, { error }));

const optionsSchema = z.object({
  host: v.text,
  port: numberFrom(0, 65_535),
  publicUrl: z.optional(
    v.webUrl.check(
      z.regex(/^\w+:\/\/[^/?#@]+\/?$/, { error: 'takes an address without a path, such as https://links.example.com' }),
    ),
  ),
  trustProxy: z._default(z.array(v.network), []),
  allowNetwork: z._default(z.array(v.network), []),
  networkWorkspace: z._default(z.array(v.text), []),
  anonymousScans: z.optional(z.boolean()),
  region: textThat(REGION_NAME, REGION_NAME_RULE),
  maxRuns: numberFrom(1, 256),
  keepDays: numberFrom(1, 36_500),
  smtp: z.optional(
    textThat(/^smtps?:\/\//, 'takes a URL that starts with smtp:// or smtps://').check(
      z.refine(URL.canParse, { error: 'is not a valid URL' }),
    ),
  ),
  mailFrom: z.optional(textThat(/^\P{Cc}+@\P{Cc}+$/u, 'takes an email address')),
  metricsToken: z.optional(textThat(/^\S{16,}$/, 'takes at least 16 characters')),
  logLevel: v.oneOf(['debug', 'info', 'warn', 'error', 'silent']),
});

function serveCommand(): Command {
  return withStorageFlags(newCommand('serve', 'Watch sites on a schedule, keep their history, and alert.'))
    .addOption(flag('--host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(flag('--port <number>', 'the port to listen on').default(7420))
    .addOption(flag('--public-url <url>', 'the address that people use, for links in alerts and invitations'))
    .addOption(listFlag('--trust-proxy <cidr>', 'believe the X-Forwarded-* headers that come from this range'))
    .addOption(listFlag('--allow-network <cidr>', "let the first workspace's crawls and webhooks reach this private range"))
    .addOption(listFlag('--network-workspace <id>', 'let --allow-network hold for this workspace too'))
    .addOption(new Option(ANONYMOUS, `let anybody scan one page without signing in (env: ${variableOf(ANONYMOUS)}=true)`))
    .addOption(flag('--region <name>', 'where this process checks from').default(DEFAULT_REGION))
    .addOption(flag('--max-runs <n>', 'crawl at most this many sites at once').default(4))
    .addOption(flag('--keep-days <n>', 'delete runs and other history after this many days').default(90))
    .addOption(flag('--smtp <url>', 'send mail through smtp://user:password@host:587 or smtps://…'))
    .addOption(flag('--mail-from <address>', 'the sender of that mail'))
    .addOption(flag('--metrics-token <token>', 'a token that opens /metrics and nothing else'))
    .addOption(flag('--log-level <level>', 'debug, info, warn, error or silent').default('info'));
}

function configOf(command: Command): Config {
  const result = optionsSchema.safeParse(command.opts());
  if (!result.success) {
    const [{ path, message }] = result.error.issues as [z.core.$ZodIssue];
    throw new UsageError(`--${String(path[0]).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${message}.`);
  }
  const { publicUrl, networkWorkspace, anonymousScans, ...options } = result.data;
  return {
    ...options,
    ...storageOf(command),
    publicUrl: publicUrl ? new URL(publicUrl).origin : '',
    networkWorkspaces: networkWorkspace,
    // Commander would take any value of the variable as a yes, even "false".
    anonymousScans: anonymousScans ?? /^(?:1|true|yes|on)$/i.test(process.env[variableOf(ANONYMOUS)] ?? ''),
  };
}

export async function run(args: string[]): Promise<number> {
  const command = serveCommand();
  if (!parseArguments(command, args)) return 0;
  const config = configOf(command);
  const listening = new AbortController();
  const stopped = Promise.any(['SIGTERM', 'SIGINT'].map((name) => once(process, name, { signal: listening.signal })));
  const { startServer } = await import('../server/server.ts');
  const { url, setupLink, stop } = await startServer(config);
  const setup = setupLink ? `Make the first administrator at ${setupLink}\n` : '';
  process.stdout.write(`Linkproof is listening on ${url}\n${config.database ? '' : `Its data is in ${config.data}\n`}${setup}`);
  await stopped;
  // A second signal now ends the process at once, which loses nothing either.
  listening.abort();
  await stop();
  // A mail server that never answers would keep the process alive.
  setTimeout(() => process.exit(0), 500).unref();
  return 0;
}
