import type { Role } from '../../store/schema/enums.ts';

export interface Caller {
  /** Shown in incident timelines. */
  name: string;
  userId: string | null;
  /** An administrator is an owner of every workspace. */
  admin: boolean;
  /** The cookie of a person who is signed in. */
  session?: string;
  /** The workspace and role of an API token. */
  token?: { id: string; workspaceId: string; role: Role };
}
