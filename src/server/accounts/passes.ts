// Links that work once: the first administrator's, invitations and password resets.
import type { Context } from '../context.ts';
import type { Db, PassRow } from '../db/tables.ts';
import { badField } from '../http/problem.ts';
import { newId, newToken, sha256 } from '../ids.ts';
import { DAY } from '../time.ts';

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
): Promise<PassRow & { link: string }> {
  const token = newToken();
  const { workspaceId = null, email = null, role = null } = holder;
  const pass = { id: newId(), kind, hash: sha256(token), workspaceId, email, role, expiresAt: now() + KINDS[kind].lasts };
  await db.transaction().execute(async (trx) => {
    await trx
      .deleteFrom('passes')
      .where((eb) => eb.and({ kind, workspaceId, email }))
      .execute();
    await trx.insertInto('passes').values(pass).execute();
  });
  return { ...pass, link: `${config.publicUrl}/${KINDS[kind].path}#${token}` };
}

const spent = (): Error => badField('token', 'this link has been used, has expired or was replaced by a newer one');

export async function findPass({ db, now }: Context, kind: PassRow['kind'], token: string): Promise<PassRow> {
  const pass = await db.selectFrom('passes').selectAll().where('hash', '=', sha256(token)).executeTakeFirst();
  if (pass?.kind !== kind || pass.expiresAt <= now()) throw spent();
  return pass;
}

/** Of two requests with one link, only one gets past this. */
export async function usePass(trx: Db, pass: PassRow): Promise<void> {
  const { numDeletedRows } = await trx.deleteFrom('passes').where('id', '=', pass.id).executeTakeFirstOrThrow();
  if (!numDeletedRows) throw spent();
}

export async function needsSetup(db: Db): Promise<boolean> {
  return !(await db.selectFrom('users').select('id').where('admin', '=', 1).limit(1).executeTakeFirst());
}
