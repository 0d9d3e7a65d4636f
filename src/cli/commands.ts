import { SERVER_COMMANDS } from './server-commands.ts';

export interface Command {
  summary: string;
  /** `run` gets the arguments after the command's name, and resolves to the exit code. */
  load: () => Promise<{ run: (args: string[]) => Promise<number> }>;
}

export const COMMANDS: Record<string, Command> = {
  check: { summary: 'check the links of a site, a folder or files', load: () => import('./check.ts') },
  fix: { summary: 'mend the links in local files that have a sure fix', load: () => import('./fix.ts') },
  ...SERVER_COMMANDS,
};

export function overview(): string {
  const rows = Object.entries(COMMANDS).map(([name, { summary }]) => `  ${name.padEnd(10)}${summary}`);
  return `Usage: linkproof <command> [options]
       linkproof <url>              the same as linkproof check <url>

Commands:
${rows.join('\n')}

Run linkproof <command> --help for its options.
`;
}
