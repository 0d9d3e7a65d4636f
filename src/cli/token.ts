import { refuseMoved } from '../server/store/moved.ts';
import { UsageError } from '../util/usage-error.ts';
import { newCommand, parseArguments } from './arguments.ts';
import { storageOf, withStorageFlags } from './server-flags.ts';

export async function run(args: string[]): Promise<number> {
  const command = withStorageFlags(
    newCommand('token', "Print a new administrator's API token. The server may be running or not."),
  )
    .argument('<action>', 'create')
    .option('--name <text>', 'what the list of tokens calls it', 'Command line');
  if (!parseArguments(command, args)) return 0;
  if (command.args[0] !== 'create')
    throw new UsageError('The one action is `linkproof token create`. Revoke tokens in the dashboard or the API.');
  const storage = storageOf(command);
  refuseMoved(storage);
  const [{ openDatabase }, { migrate }, { createToken, firstWorkspace }] = await Promise.all([
    import('../server/store/open.ts'),
    import('../server/store/migrations/migrate.ts'),
    import('../server/records/accounts/workspaces.ts'),
  ]);
  const db = await openDatabase(storage);
  try {
    await migrate(db);
    const createdAt = Date.now();
    const workspaceId = await firstWorkspace(db, createdAt);
    const { token } = await createToken(db, {
      workspaceId,
      userId: null,
      name: command.opts().name,
      role: 'owner',
      admin: 1,
      createdAt,
    });
    process.stdout.write(`${token}\n`);
    return 0;
  } finally {
    await db.destroy();
  }
}
