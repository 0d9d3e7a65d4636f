import { z } from 'zod';
import { createToken } from '../../records/accounts/workspaces.ts';
import type { TokenRow } from '../../store/schema/accounts.ts';
import { iso, isoOrNull } from '../../store/time.ts';
import { byColumn, listOf, mapPage, pageOf, pageQuery } from '../http/paging.ts';
import { orNotFound } from '../http/problem.ts';
import { allow, byId, name, noContent, type Routes } from '../http/route.ts';
import { role, type Token, tokenSchema } from '../schemas/accounts.ts';

const show = (row: TokenRow): Token => ({
  ...row,
  admin: row.admin === 1,
  createdAt: iso(row.createdAt),
  lastUsedAt: isoOrNull(row.lastUsedAt),
});

export const tokenRoutes: Routes = (app, { db, now }) => {
  /** Only an administrator sees and revokes an administrator's tokens. */
  const tokensOf = (workspaceId: string, admin: boolean) =>
    db
      .selectFrom('tokens')
      .selectAll()
      .where('workspaceId', '=', workspaceId)
      .where('admin', '<=', admin ? 1 : 0);

  const list = { querystring: pageQuery, response: { 200: listOf(tokenSchema) } };
  app.get('/api/v1/tokens', allow('owner', 'List API tokens', list), async ({ workspaceId, caller, query }) =>
    mapPage(await pageOf(tokensOf(workspaceId, caller.admin), byColumn('id', 'desc'), query), show),
  );

  const creation = {
    body: z.strictObject({ name, role: role.default('editor') }),
    response: { 201: tokenSchema.extend({ token: z.string() }) },
  };
  app.post(
    '/api/v1/tokens',
    allow('owner', 'Make an API token; it is shown this once', creation),
    async ({ workspaceId, caller, body }, reply) => {
      const made = await createToken(db, { ...body, workspaceId, userId: caller.userId, admin: 0, createdAt: now() });
      return reply.code(201).send({ ...show(made), token: made.token });
    },
  );

  app.delete(
    '/api/v1/tokens/:id',
    allow('owner', 'Revoke an API token', { params: byId, response: noContent }),
    async ({ workspaceId, caller, params }, reply) => {
      const { id } = orNotFound(
        await tokensOf(workspaceId, caller.admin).where('id', '=', params.id).executeTakeFirst(),
        'token',
      );
      await db.deleteFrom('tokens').where('id', '=', id).execute();
      return reply.code(204).send();
    },
  );
};
