import type { Subcommand } from './arguments.ts';
import { loadCached } from './code-cache.ts';
import { SERVER_COMMANDS } from './server-commands.ts';

export const COMMANDS: Record<string, Subcommand> = {
  check: {
    summary: 'check the links of a site, a folder or files',
    load: async () => loadCached('./main.js') as typeof import('./check.ts'),
  },
  fix: { summary: 'fix links in local files or in WordPress', load: () => import('./fix.ts') },
  init: { summary: 'write a config and a workflow, or convert those of another checker', load: () => import('./init.ts') },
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
