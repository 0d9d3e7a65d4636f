// Where `linkproof login` keeps its server and token.
import { homedir } from 'node:os';
import { join } from 'node:path';

export const loginPath = (): string => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'linkproof', 'login.json');
