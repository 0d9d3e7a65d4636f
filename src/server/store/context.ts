import type { Logger } from 'pino';
import type { Config } from './config.ts';
import type { Disk } from './disk.ts';
import type { Db } from './schema/tables.ts';
import type { Vault } from './vault.ts';

/** The dependencies of routes and jobs. */
export interface Context {
  config: Config;
  db: Db;
  disk: Disk;
  vault: Vault;
  jobs: Jobs;
  log: Logger;
  now: () => number;
}

export interface Jobs {
  /** Looks for work now, not at the next tick. Call it after the rows are committed. */
  wake(): void;
  /** Resolves when the jobs have ended, or after a timeout. */
  stop(): Promise<void>;
}
