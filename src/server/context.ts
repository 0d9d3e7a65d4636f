import type { Logger } from 'pino';
import type { Config } from './config.ts';
import type { Disk } from './db/disk.ts';
import type { Db } from './db/tables.ts';
import type { Jobs } from './jobs/jobs.ts';
import type { Vault } from './vault.ts';

/** What routes and jobs are handed. */
export interface Context {
  config: Config;
  db: Db;
  disk: Disk;
  vault: Vault;
  jobs: Jobs;
  log: Logger;
  now: () => number;
}
