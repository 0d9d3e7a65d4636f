// A move is a backup and a restore, so it is atomic. The data folder keeps its data.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../../util/usage-error.ts';
import type { Storage } from '../config.ts';
import { readMeta } from '../meta.ts';
import { markMoved, refuseMoved, unmarkMoved } from '../moved.ts';
import { claimDataFolder, openDatabase } from '../open.ts';
import { isDiskFull, isOutage } from '../outage.ts';
import type { Db } from '../schema/tables.ts';
import { decryptKey, secretFor, secretFromFile } from '../vault.ts';
import { backUp, restore, tablesIn } from './backup.ts';

async function copy(source: Db, target: Db, from: Storage, to: Storage): Promise<number> {
  if (!(await tablesIn(source)).includes('meta')) throw new UsageError(`${from.data} holds nothing of Linkproof to move.`);
  if ((await tablesIn(target)).length > 0) {
    throw new UsageError(
      'That database holds a Linkproof installation already. Move into one that no server or worker has used.',
    );
  }
  refuseMoved(from);
  const locked = await readMeta(source, 'key');
  if (locked && ![secretFromFile(from), to.secret].some((secret) => secret && decryptKey(locked, secret))) {
    throw new UsageError('Set LINKPROOF_SECRET to the one that this installation was made with. Nothing was moved.');
  }
  const file = join(from.data, 'moving.backup');
  try {
    await backUp(source, from, file);
    // Marked first, so that a crash leaves no moment at which both copies would start.
    markMoved(from);
    return await restore(target, to, file);
  } catch (error) {
    // With the connection lost, the commit may have gone through.
    if (!isOutage(error) || isDiskFull(error)) unmarkMoved(from);
    throw error;
  } finally {
    rmSync(file, { force: true });
  }
}

/** Copies the SQLite installation in `to.data` into the empty `to.database`. Resolves to the number of rows. */
export async function moveToPostgres(to: Storage): Promise<number> {
  secretFor(to);
  const from: Storage = { data: to.data };
  // What a running server stored after the copy would be left behind.
  const releaseFolder = claimDataFolder(from, 'Stop it first, so that nothing is left behind.');
  const open: Db[] = [];
  try {
    for (const storage of [from, to]) open.push(await openDatabase(storage));
    return await copy(...(open as [Db, Db]), from, to);
  } finally {
    await Promise.all(open.map((db) => db.destroy()));
    releaseFolder();
  }
}
