import type { Context } from '../../store/context.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import type { Db } from '../../store/schema/tables.ts';

/**
 * Every change to a monitor, its runs, its findings or its incident goes through here: one transaction that begins by
 * locking the monitor's row. Resolves to undefined if the monitor is gone.
 */
export async function withMonitor<Result>(
  { db, jobs }: Context,
  id: string,
  work: (trx: Db, monitor: MonitorRow) => Promise<Result>,
): Promise<Result | undefined> {
  const result = await db.transaction().execute(async (trx) => {
    const lock = trx
      .updateTable('monitors')
      .set((eb) => ({ createdAt: eb.ref('createdAt') }))
      .where('id', '=', id);
    const monitor = await lock.returningAll().executeTakeFirst();
    return monitor && work(trx, monitor);
  });
  jobs.wake();
  return result;
}
