// Detects a full disk. Reads keep working then, so nothing else would show it.
import { statfs } from 'node:fs/promises';
import type { Storage } from './config.ts';
import { readMeta, writeMeta } from './meta.ts';
import type { Db } from './schema/tables.ts';
import { SECOND } from './time.ts';

export const DISK_FULL = "The database's disk is full. No result is stored and no new alert is sent until there is room.";

/** Longer than the pause before a failed write is tried again. */
const REPORT_FULL_FOR = 10 * SECOND;
/** With less, small writes still fit into pages that SQLite has, and a run's results do not. */
const MIN_FREE_BYTES = 1024 * 1024;

export interface Disk {
  /** Call it when a write has failed for lack of room. */
  noteFull(): void;
  isFull(): Promise<boolean>;
}

export function watchDisk(db: Db, storage: Storage, now: () => number): Disk {
  let fullAt = Number.NEGATIVE_INFINITY;
  return {
    noteFull(): void {
      if (now() - fullAt < REPORT_FULL_FOR / 5) return;
      fullAt = now();
      // Lets the servers see a worker's failure. If this write fails too, so do their own heartbeats.
      if (storage.database) writeMeta(db, 'disk-full', String(fullAt)).catch(() => {});
    },
    async isFull(): Promise<boolean> {
      if (now() - fullAt < REPORT_FULL_FOR) return true;
      if (storage.database) return now() - Number((await readMeta(db, 'disk-full')) ?? 0) < REPORT_FULL_FOR;
      const { blocks, bavail, bsize } = await statfs(storage.data);
      // A file system without a size reports no blocks at all.
      return blocks > 0 && bavail * bsize < MIN_FREE_BYTES;
    },
  };
}
