import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { backUp } from '../server/store/backup/backup.ts';
import { databaseFile, openDatabase } from '../server/store/open.ts';
import { assertWritable } from '../util/atomic-write.ts';
import { describeFileError } from '../util/file-errors.ts';
import { counted } from '../util/plain-text.ts';
import { UsageError } from '../util/usage-error.ts';
import { newCommand, parseArguments } from './arguments.ts';
import { storageOf, withStorageFlags } from './server-flags.ts';

export async function run(args: string[]): Promise<number> {
  const command = withStorageFlags(newCommand('backup', "Write the server's data to one file. The server may go on running."));
  command.argument('[file]', 'where to write it (default linkproof-TIME.backup)');
  if (!parseArguments(command, args)) return 0;
  const storage = storageOf(command);
  const file = command.args[0] ?? `linkproof-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.backup`;
  if (!storage.database && !existsSync(databaseFile(storage)))
    throw new UsageError(`There is no database in ${storage.data}. Give its folder with --data.`);
  if (dirname(resolve(file)) === storage.data && /(?:linkproof\.db[\w-]*|secret|lock|moved)$/.test(file))
    throw new UsageError(`${file} is the server's own file.`);
  if (existsSync(file) && !statSync(file).isFile()) throw new UsageError(`${file} is not a file.`);
  await assertWritable(file).catch((error: unknown) => {
    throw new UsageError(`Cannot write ${file}: ${describeFileError(error)}.`);
  });
  const db = await openDatabase(storage);
  try {
    const { rows, carriesSecret } = await backUp(db, storage, file);
    const key = carriesSecret
      ? 'It holds the key to the stored credentials, so keep it private.'
      : 'Restoring it takes the same LINKPROOF_SECRET.';
    process.stdout.write(`Wrote ${counted(rows, 'row')} to ${file}. ${key}\n`);
    return 0;
  } finally {
    await db.destroy();
  }
}
