// Whether the database has run out of room. Reads go on working then, so nothing else would show it.
import { statfs } from 'node:fs/promises';
import type { Storage } from './config.ts';
import { readMeta, writeMeta } from './meta.ts';
import type { Db } from './schema/tables.ts';
import { SECOND } from './time.ts';

export const DISK_FULL = "The database's disk is full. No result is stored and no new alert is sent until there is room.";

/** Longer than the pause before a failed write is tried again. */
const REMEMBERED = 10 * SECOND;
/** With less, small writes still fit into pages that SQLite has, and a run's results do not. */
const LEAST_FREE_BYTES = 1024 * 1024;

export interface Disk {
  /** Call it when a write has failed for lack of room. */
  noteFull(): void;
  isFull(): Promise<boolean>;
}

export function watchDisk(db: Db, storage: Storage, now: () => number): Disk {
  let fullAt = Number.NEGATIVE_INFINITY;
  return {
    noteFull(): void {
      if (now() - fullAt < REMEMBERED / 5) return;
      fullAt = now();
      // Tells the servers of a worker's failure. If even this does not fit, their own heartbeats fail too.
      if (storage.database) writeMeta(db, 'disk-full', String(fullAt)).catch(() => {});
    },
    async isFull(): Promise<boolean> {
      if (now() - fullAt < REMEMBERED) return true;
      if (storage.database) return now() - Number((await readMeta(db, 'disk-full')) ?? 0) < REMEMBERED;
      const { blocks, bavail, bsize } = await statfs(storage.data);
      // A file system without a size reports no blocks at all.
      return blocks > 0 && bavail * bsize < LEAST_FREE_BYTES;
    },
  };
}
