import { Command, CommanderError } from 'commander';
import { UsageError } from '../util/usage-error.ts';

export interface Subcommand {
  summary: string;
  /** `run` gets the arguments after the command's name, and resolves to the exit code. */
  load: () => Promise<{ run: (args: string[]) => Promise<number> }>;
}

/** A command whose errors are thrown, not printed. */
export function newCommand(name: string, description: string): Command {
  return new Command(`linkproof ${name}`)
    .description(description)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
}

/** Parses the arguments into `command`. False means that help was asked for, and has been shown. */
export function parseArguments(command: Command, args: string[]): boolean {
  try {
    command.parse(args, { from: 'user' });
    return true;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return false;
    // A mistyped `--flag=value` may hold a secret.
    throw new UsageError(error.message.replace(/^error: /, '').replace(/(unknown option '[^=']*)=.*'/s, "$1'"));
  }
}
