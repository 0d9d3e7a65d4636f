// Where `linkproof login` keeps its server and token.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const loginPath = (): string => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'linkproof', 'login.json');

export function isSignedIn(): boolean {
  try {
    return existsSync(loginPath());
  } catch {
    // A container's user may have no home folder at all.
    return false;
  }
}
