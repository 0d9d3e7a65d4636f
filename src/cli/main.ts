#!/usr/bin/env node
import { nearest } from '../util/nearest.ts';
import { oneLine } from '../util/plain-text.ts';
// Loads only the command that is asked for, so that each starts quickly.
import { UsageError } from '../util/usage-error.ts';
import { VERSION } from '../util/version.ts';
import { COMMANDS, overview } from './commands.ts';

const { existsSync } = process.getBuiltinModule('node:fs');

async function main(args: string[]): Promise<number> {
  const [first = '', ...rest] = args;
  if (first === '--version' || first === '-V') {
    process.stdout.write(`${VERSION}\n`);
    return 0;
  }
  if (first === 'help' && rest[0]) return main([rest[0], '--help']);
  if (['', 'help', '--help', '-h'].includes(first)) {
    (first ? process.stdout : process.stderr).write(overview());
    return first ? 0 : 3;
  }
  const named = Object.hasOwn(COMMANDS, first);
  const meant = !named && /^[a-z]+$/.test(first) && !existsSync(first) && nearest(first, Object.keys(COMMANDS));
  if (meant) throw new UsageError(`There is no command "${first}". Did you mean "${meant}"?`);
  const command = await (COMMANDS[named ? first : 'check'] as (typeof COMMANDS)[string]).load();
  return command.run(named ? rest : args);
}

// If the event loop empties before the command ends, the process must not exit 0.
process.exitCode = 1;
main(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
  },
  (error: unknown) => {
    const message = error instanceof Error ? error.message : String(error);
    process.stderr.write(`linkproof: ${oneLine(message)}\n`);
    if (process.env.LINKPROOF_DEBUG) console.error(error);
    // By name, since the build of `check` has its own copy of the class.
    process.exitCode = error instanceof Error && error.name === 'UsageError' ? 3 : 1;
  },
);
