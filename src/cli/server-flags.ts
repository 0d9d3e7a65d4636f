// What the commands that touch the server's data share. Each flag is also a LINKPROOF_* variable.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Storage } from '../server/store/config.ts';
import { UsageError } from '../util/usage-error.ts';

const SHORTEST_SECRET = 16;

export const variableOf = (flag: string): string =>
  `LINKPROOF_${(flag.match(/[a-z][a-z-]*/)?.[0] ?? '').replaceAll('-', '_').toUpperCase()}`;

/** A flag that takes a value. An empty variable, as compose files leave them, counts as unset. */
export function flag(name: string, help: string): Option {
  if (process.env[variableOf(name)] === '') delete process.env[variableOf(name)];
  return new Option(name, help).env(variableOf(name));
}

/** A flag that repeats or takes commas. */
export const listFlag = (name: string, help: string): Option =>
  flag(name, help).argParser((text: string, earlier: string[] = []) => [...earlier, ...text.split(/[\s,]+/).filter(Boolean)]);

export function withStorageFlags(command: Command): Command {
  return command
    .addOption(flag('--data <folder>', 'where the database and its key are kept (default ~/.local/share/linkproof)'))
    .addOption(flag('--database <url>', 'use PostgreSQL, as postgres://user:password@host/name; it needs LINKPROOF_SECRET'));
}

export function storageOf(command: Command): Storage {
  const { data, database } = command.opts<{ data?: string; database?: string }>();
  const secret = process.env.LINKPROOF_SECRET?.trim() || undefined;
  if (database !== undefined && !/^postgres(?:ql)?:\/\//.test(database))
    throw new UsageError('--database takes a URL that starts with postgres://.');
  if (secret && secret.length < SHORTEST_SECRET) {
    throw new UsageError(
      `LINKPROOF_SECRET takes at least ${SHORTEST_SECRET} characters. \`openssl rand -hex 32\` makes a good one.`,
    );
  }
  const usual = join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'linkproof');
  return { data: resolve(data ?? usual), database, secret };
}
