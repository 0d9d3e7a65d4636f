import type { Context } from '../../store/context.ts';
import { sha256 } from '../../store/ids.ts';
import type { OneTimeLinkRow } from '../../store/schema/accounts.ts';
import type { Db } from '../../store/schema/tables.ts';
import { badField } from '../http/problem.ts';

const invalidLink = (): Error => badField('token', 'this link has been used, has expired, or was withdrawn or replaced');

export async function findOneTimeLink(
  { db, now }: Context,
  kind: OneTimeLinkRow['kind'],
  token: string,
): Promise<OneTimeLinkRow> {
  const link = await db.selectFrom('passes').selectAll().where('hash', '=', sha256(token)).executeTakeFirst();
  if (link?.kind !== kind || link.expiresAt <= now()) throw invalidLink();
  return link;
}

/** Deletes the link, so that only one of two concurrent requests succeeds. */
export async function useOneTimeLink(trx: Db, link: OneTimeLinkRow): Promise<void> {
  const { numDeletedRows } = await trx.deleteFrom('passes').where('id', '=', link.id).executeTakeFirstOrThrow();
  if (!numDeletedRows) throw invalidLink();
}
