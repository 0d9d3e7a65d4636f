import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { loginPath } from '../sources/verifier/login-path.ts';
import { describeFileError } from '../util/file-errors.ts';
import { UsageError } from '../util/usage-error.ts';
import { newCommand, parseArguments } from './arguments.ts';

export async function run(args: string[]): Promise<number> {
  if (!parseArguments(newCommand('logout', 'Forget the server and the token that `login` stored.'), args)) return 0;
  const path = loginPath();
  const wasSignedIn = existsSync(path);
  await rm(path, { force: true }).catch((error: unknown) => {
    throw new UsageError(`Cannot remove ${path}: ${describeFileError(error)}.`);
  });
  process.stdout.write(
    wasSignedIn ? 'Signed out. The token itself works until it is revoked on the server.\n' : 'Not signed in.\n',
  );
  return 0;
}
