import { existsSync } from 'node:fs';
import { moveToPostgres } from '../server/store/backup/move.ts';
import { databaseFile } from '../server/store/open.ts';
import { counted } from '../util/plain-text.ts';
import { UsageError } from '../util/usage-error.ts';
import { newCommand, parseArguments } from './arguments.ts';
import { storageOf, withStorageFlags } from './server-flags.ts';

export async function run(args: string[]): Promise<number> {
  const command = withStorageFlags(newCommand('move', 'Move the SQLite installation in --data into the empty --database.'));
  if (!parseArguments(command, args)) return 0;
  const storage = storageOf(command);
  if (!storage.database) throw new UsageError('Say where to move to, with --database postgres://user:password@host/name.');
  if (!existsSync(databaseFile(storage)))
    throw new UsageError(`There is no database in ${storage.data}. Give its folder with --data.`);
  const rows = await moveToPostgres(storage);
  process.stdout.write(
    `Moved ${counted(rows, 'row')}. From now on, start the server with this --database and LINKPROOF_SECRET.\n` +
      `${storage.data} keeps its data, and is marked so that no server starts on it.\n`,
  );
  return 0;
}
