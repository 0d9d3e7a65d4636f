import { existsSync } from 'node:fs';
import { restore } from '../server/store/backup/backup.ts';
import { unmarkMoved } from '../server/store/moved.ts';
import { claimDataFolder, openDatabase } from '../server/store/open.ts';
import { counted } from '../util/plain-text.ts';
import { UsageError } from '../util/usage-error.ts';
import { newCommand, parseArguments } from './arguments.ts';
import { storageOf, withStorageFlags } from './server-flags.ts';

export async function run(args: string[]): Promise<number> {
  const command = withStorageFlags(newCommand('restore', 'Fill an empty data folder or database from a backup.'));
  command.argument('<file>', 'a file that `linkproof backup` wrote, from SQLite or PostgreSQL');
  if (!parseArguments(command, args)) return 0;
  const storage = storageOf(command);
  const file = command.args[0] as string;
  if (!existsSync(file)) throw new UsageError(`There is no file ${file}.`);
  const releaseFolder = claimDataFolder(storage);
  const db = await openDatabase(storage);
  try {
    const rows = await restore(db, storage, file);
    if (!storage.database) unmarkMoved(storage);
    process.stdout.write(`Restored ${counted(rows, 'row')}.\n`);
    return 0;
  } finally {
    await db.destroy();
    releaseFolder();
  }
}
