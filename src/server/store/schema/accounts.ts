import type { Settings } from '../../../model/settings/schema.ts';
import type { Role } from './enums.ts';
import type { Flag, Json } from './json.ts';

export interface UserRow {
  id: string;
  email: string;
  name: string;
  passwordHash: string;
  admin: Flag;
  createdAt: number;
}

/** What a workspace chooses for its new monitors. */
export interface Defaults {
  every?: string;
  cron?: string;
  timezone?: string;
  confirmAfter?: string;
  channels?: string[];
  escalation?: string | null;
  regions?: string[];
  settings?: Settings;
}

export interface WorkspaceRow {
  id: string;
  name: string;
  defaults: Json<Defaults>;
  createdAt: number;
}

export interface MemberRow {
  id: string;
  workspaceId: string;
  userId: string;
  role: Role;
}

export interface SessionRow {
  /** The hash of the cookie. */
  id: string;
  userId: string;
  expiresAt: number;
}

export interface TokenRow {
  id: string;
  workspaceId: string;
  /** Who made it. It ends when they stop being an owner. */
  userId: string | null;
  name: string;
  role: Role;
  admin: Flag;
  hash: string;
  createdAt: number;
  lastUsedAt: number | null;
}

/** A link that works once. */
export interface OneTimeLinkRow {
  id: string;
  kind: 'setup' | 'invitation' | 'reset';
  hash: string;
  workspaceId: string | null;
  email: string | null;
  role: Role | null;
  /** Who made it, and with which API token. It ends with their access. Both are null in rows from before schema 4. */
  userId: string | null;
  tokenId: string | null;
  expiresAt: number;
}
