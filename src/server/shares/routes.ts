import { z } from 'zod';
import type { ShareRow } from '../db/tables.ts';
import { byColumn, listOf, mapPage, pageOf, pageQuery } from '../http/paging.ts';
import { found } from '../http/problem.ts';
import { allow, byId, nothing, type Routes } from '../http/route.ts';
import { newId, newToken, sha256 } from '../ids.ts';
import { getMonitor } from '../monitors/queries.ts';
import { getScan } from '../scans/queries.ts';
import { iso } from '../time.ts';
import { badgeOf } from './badge.ts';
import { type Subject, subjectOf } from './reports.ts';
import { publicLinkSchema, publicReportSchema, type Share, shareSchema } from './schemas.ts';

const SHARED = [
  ['monitor', getMonitor],
  ['scan', getScan],
] as const;

/** Making and revoking public links. */
export const shareRoutes: Routes = (app, { db, vault, config, now }) => {
  function show({ id, sealed, createdAt }: ShareRow): Share {
    const token = vault.open<string>(sealed);
    const badge = `${config.publicUrl}/api/v1/reports/${token}/badge.svg`;
    return { id, link: `${config.publicUrl}/reports/${token}`, badge, createdAt: iso(createdAt) };
  }

  for (const [noun, get] of SHARED) {
    const path = `/api/v1/${noun}s/:id/shares`;
    const list = { params: byId, querystring: pageQuery, response: { 200: listOf(shareSchema) } };
    app.get(path, allow('editor', `List a ${noun}'s public links`, list), async ({ workspaceId, params, query }) => {
      const { id } = await get(db, workspaceId, params.id);
      const shares = db.selectFrom('shares').selectAll().where(`${noun}Id`, '=', id).where('revokedAt', 'is', null);
      return mapPage(await pageOf(shares, byColumn('id', 'desc'), query), show);
    });

    const creation = { params: byId, response: { 201: shareSchema } };
    app.post(path, allow('editor', `Make a public link to a ${noun}`, creation), async ({ workspaceId, params }, reply) => {
      const { id } = await get(db, workspaceId, params.id);
      const token = newToken();
      const share = { id: newId(), workspaceId, [`${noun}Id`]: id, hash: sha256(token), sealed: vault.seal(token) };
      const insertion = db.insertInto('shares').values({ ...share, createdAt: now() });
      return reply.code(201).send(show(await insertion.returningAll().executeTakeFirstOrThrow()));
    });
  }

  app.delete(
    '/api/v1/shares/:id',
    allow('editor', 'Revoke a public link, and its badge', { params: byId, response: nothing }),
    async ({ workspaceId, params }, reply) => {
      const own = db.updateTable('shares').where('workspaceId', '=', workspaceId).where('id', '=', params.id);
      found(await own.where('revokedAt', 'is', null).set({ revokedAt: now() }).returning('id').executeTakeFirst(), 'public link');
      return reply.code(204).send();
    },
  );
};

/** What those links open. */
export const publicReportRoutes: Routes = (app, context) => {
  const params = z.object({ token: z.string().max(100) });

  async function open(token: string): Promise<Subject> {
    const shares = context.db.selectFrom('shares').selectAll().where('revokedAt', 'is', null);
    return subjectOf(context, found(await shares.where('hash', '=', sha256(token)).executeTakeFirst(), 'report'));
  }

  app.get(
    '/api/v1/reports/:token',
    allow('public', 'A public report', { params, response: { 200: publicReportSchema } }),
    async (request) => (await open(request.params.token)).report(),
  );

  const links = { params, querystring: pageQuery, response: { 200: listOf(publicLinkSchema) } };
  app.get('/api/v1/reports/:token/links', allow('public', "List a public report's broken links", links), async (request) =>
    (await open(request.params.token)).brokenLinks(request.query),
  );

  const image = { params, response: { 200: { description: 'A badge', content: { 'image/svg+xml': { schema: z.unknown() } } } } };
  app.get('/api/v1/reports/:token/badge.svg', allow('public', "A public report's health", image), async (request, reply) => {
    const badge = badgeOf(await (await open(request.params.token)).report());
    // It is made to be shown on other sites.
    reply.headers({ 'cross-origin-resource-policy': 'cross-origin', 'cache-control': 'max-age=60' });
    return reply.type('image/svg+xml').send(Buffer.from(badge));
  });
};
