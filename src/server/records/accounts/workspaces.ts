import type { Context } from '../../store/context.ts';
import { newId, newToken, sha256 } from '../../store/ids.ts';
import { readMeta } from '../../store/meta.ts';
import type { Defaults, TokenRow, WorkspaceRow } from '../../store/schema/accounts.ts';
import type { Role } from '../../store/schema/enums.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import type { Db } from '../../store/schema/tables.ts';
import type { Caller } from './caller.ts';

export async function createWorkspace(db: Db, name: string, now: number, id = newId()): Promise<WorkspaceRow> {
  const workspace = { id, name, defaults: toJson({}), createdAt: now };
  await db.insertInto('workspaces').values(workspace).execute();
  return workspace;
}

/** The operator's own workspace, which is made when it is first asked for. */
export function firstWorkspace(db: Db, now: number): Promise<string> {
  return db.transaction().execute(async (trx) => {
    const claim = trx.insertInto('meta').values({ id: 'first-workspace', value: newId() });
    const claimed = await claim
      .onConflict((conflict) => conflict.doNothing())
      .returning('value')
      .executeTakeFirst();
    if (claimed) await createWorkspace(trx, 'Main', now, claimed.value);
    return (await readMeta(trx, 'first-workspace')) as string;
  });
}

/** Oldest first. */
export async function workspacesOf(db: Db, caller: Caller): Promise<{ id: string; name: string; role: Role }[]> {
  const all = db.selectFrom('workspaces').select(['workspaces.id', 'name']).orderBy('workspaces.id');
  const { admin, token, userId } = caller;
  if (admin) return (await all.execute()).map((workspace) => ({ ...workspace, role: 'owner' }));
  if (token)
    return (await all.where('id', '=', token.workspaceId).execute()).map((workspace) => ({ ...workspace, role: token.role }));
  return all.innerJoin('members', 'members.workspaceId', 'workspaces.id').select('role').where('userId', '=', userId).execute();
}

/** The private ranges that a workspace's crawls and webhooks may reach. Null is an anonymous visitor. */
export async function networkOf({ db, config }: Context, workspaceId: string | null): Promise<string[]> {
  if (workspaceId === null) return [];
  const trusted = config.networkWorkspaces.includes(workspaceId) || workspaceId === (await readMeta(db, 'first-workspace'));
  return trusted ? config.allowNetwork : [];
}

/** The token itself is returned this once, and only its hash is kept. */
export async function createToken(
  db: Db,
  fields: Pick<TokenRow, 'workspaceId' | 'userId' | 'name' | 'role' | 'admin' | 'createdAt'>,
): Promise<TokenRow & { token: string }> {
  const token = `lp_${newToken()}`;
  const row = { ...fields, id: newId(), hash: sha256(token), lastUsedAt: null };
  await db.insertInto('tokens').values(row).execute();
  return { ...row, token };
}

export async function defaultsOf(db: Db, workspaceId: string): Promise<Defaults> {
  return fromJson(
    (await db.selectFrom('workspaces').select('defaults').where('id', '=', workspaceId).executeTakeFirstOrThrow()).defaults,
  );
}
