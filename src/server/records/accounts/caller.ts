import type { Role } from '../../store/schema/enums.ts';

export interface Caller {
  /** For timelines. */
  name: string;
  userId: string | null;
  /** An administrator is an owner of every workspace. */
  admin: boolean;
  /** The cookie of a person who is signed in. */
  session?: string;
  /** What an API token is good for. */
  token?: { id: string; workspaceId: string; role: Role };
}
