// Links that work once: the first administrator's, invitations and password resets.
import type { Context } from '../../store/context.ts';
import { newId, newToken, sha256 } from '../../store/ids.ts';
import type { PassRow } from '../../store/schema/accounts.ts';
import type { Db } from '../../store/schema/tables.ts';
import { DAY } from '../../store/time.ts';
import type { Caller } from './caller.ts';

const KINDS = {
  setup: { path: 'setup', lasts: 7 * DAY },
  invitation: { path: 'invite', lasts: 7 * DAY },
  reset: { path: 'reset', lasts: DAY },
};

type Holder = Partial<Pick<PassRow, 'workspaceId' | 'email' | 'role'>>;

/** Replaces any earlier one for the same purpose. The token is in the fragment, which reaches no log. */
export async function issuePass(
  { db, now, config }: Context,
  kind: PassRow['kind'],
  holder: Holder = {},
  maker?: Caller,
): Promise<PassRow & { link: string }> {
  const token = newToken();
  const { workspaceId = null, email = null, role = null } = holder;
  const madeBy = { userId: maker?.userId ?? null, tokenId: maker?.token?.id ?? null };
  const expiresAt = now() + KINDS[kind].lasts;
  const pass = { id: newId(), kind, hash: sha256(token), workspaceId, email, role, ...madeBy, expiresAt };
  await db.transaction().execute(async (trx) => {
    await trx
      .deleteFrom('passes')
      .where((eb) => eb.and({ kind, workspaceId, email }))
      .execute();
    await trx.insertInto('passes').values(pass).execute();
  });
  return { ...pass, link: `${config.publicUrl}/${KINDS[kind].path}#${token}` };
}

/** For an owner who stops being one. An invitation whose maker was not recorded may be theirs, so it ends too. */
export async function withdrawInvitations(trx: Db, workspaceId: string, userId: string): Promise<void> {
  await trx
    .deleteFrom('passes')
    .where('workspaceId', '=', workspaceId)
    .where((eb) => eb.or([eb('userId', '=', userId), eb.and({ userId: null, tokenId: null })]))
    .execute();
}

export async function withdrawResets(trx: Db, email: string): Promise<void> {
  await trx.deleteFrom('passes').where('kind', '=', 'reset').where('email', '=', email).execute();
}

export async function needsSetup(db: Db): Promise<boolean> {
  return !(await db.selectFrom('users').select('id').where('admin', '=', 1).limit(1).executeTakeFirst());
}
