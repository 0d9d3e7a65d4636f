import type { Command } from './commands.ts';

export const SERVER_COMMANDS: Record<string, Command> = {};
