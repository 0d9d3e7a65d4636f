import type { Context } from '../../store/context.ts';
import { sha256 } from '../../store/ids.ts';
import type { PassRow } from '../../store/schema/accounts.ts';
import type { Db } from '../../store/schema/tables.ts';
import { badField } from '../http/problem.ts';

const spent = (): Error => badField('token', 'this link has been used, has expired, or was withdrawn or replaced');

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
