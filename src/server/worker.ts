// A process that only runs jobs. It has no port, and learns from the database what it needs to know of the servers.

import { openContext } from './server.ts';
import type { Config } from './store/config.ts';
import { readMeta } from './store/meta.ts';
import { SECOND, sleepUnlessAborted } from './store/time.ts';
import { WORKER_KINDS } from './work/job-kinds.ts';
import { startJobs } from './work/start.ts';

const FOLLOW_EVERY = 2 * SECOND;

/** Works until `stop` fires. */
export async function runWorker(config: Config, stop: AbortSignal, onOpen: () => void): Promise<void> {
  const context = await openContext(config);
  const { db, log } = context;
  /** The alerts that this process writes link to the address of the server that started last. */
  async function followPublicUrl(): Promise<string> {
    context.config.publicUrl = (await readMeta(db, 'public-url').catch(() => undefined)) ?? context.config.publicUrl;
    return context.config.publicUrl;
  }
  try {
    onOpen();
    if (!(await followPublicUrl())) log.info('no server has used this database yet; waiting for one');
    while (!(await followPublicUrl())) if (!(await sleepUnlessAborted(SECOND, stop))) return;
    context.jobs = await startJobs(context, WORKER_KINDS);
    while (await sleepUnlessAborted(FOLLOW_EVERY, stop)) await followPublicUrl();
  } finally {
    await context.jobs.stop();
    await db.destroy();
  }
}
