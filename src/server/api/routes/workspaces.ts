import { z } from 'zod';
import { createWorkspace, workspacesOf } from '../../records/accounts/workspaces.ts';
import { readMeta } from '../../store/meta.ts';
import type { WorkspaceRow } from '../../store/schema/accounts.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import { iso } from '../../store/time.ts';
import { listOf } from '../http/paging.ts';
import { HttpError } from '../http/problem.ts';
import { allow, name, noContent, type Routes } from '../http/route.ts';
import { checkChoices } from '../input/monitors.ts';
import { membershipSchema, type Workspace, workspaceSchema } from '../schemas/accounts.ts';
import { defaultsSchema } from '../schemas/monitors.ts';

const show = (row: WorkspaceRow): Workspace => ({ ...row, defaults: fromJson(row.defaults), createdAt: iso(row.createdAt) });

export const workspaceRoutes: Routes = (app, { db, now }) => {
  const response = { 200: workspaceSchema };
  const read = async (id: string): Promise<Workspace> =>
    show(await db.selectFrom('workspaces').selectAll().where('id', '=', id).executeTakeFirstOrThrow());

  app.get(
    '/api/v1/workspaces',
    allow('known', 'List your workspaces', { response: { 200: listOf(membershipSchema) } }),
    async ({ caller }) => ({
      items: await workspacesOf(db, caller),
      next: null,
    }),
  );

  const creation = { body: z.strictObject({ name }), response: { 201: workspaceSchema } };
  app.post('/api/v1/workspaces', allow('admin', 'Make a workspace', creation), async ({ body }, reply) =>
    reply.code(201).send(show(await createWorkspace(db, body.name, now()))),
  );

  app.get('/api/v1/workspace', allow('viewer', 'The current workspace', { response }), ({ workspaceId }) => read(workspaceId));

  const change = z.strictObject({ name: name.optional(), defaults: defaultsSchema.optional() });
  app.patch(
    '/api/v1/workspace',
    allow('owner', 'Rename it, or replace its defaults for new monitors', { body: change, response }),
    async ({ workspaceId, body }) => {
      if (body.defaults) await checkChoices(db, workspaceId, body.defaults, 'defaults.');
      const fields = { id: workspaceId, name: body.name, defaults: body.defaults && toJson(body.defaults) };
      await db.updateTable('workspaces').set(fields).where('id', '=', workspaceId).execute();
      return read(workspaceId);
    },
  );

  app.delete(
    '/api/v1/workspace',
    allow('owner', 'Delete it, with all that it holds', { response: noContent }),
    async ({ workspaceId }, reply) => {
      if (workspaceId === (await readMeta(db, 'first-workspace')))
        throw new HttpError(409, 'The first workspace cannot be deleted.');
      await db.deleteFrom('workspaces').where('id', '=', workspaceId).execute();
      return reply.code(204).send();
    },
  );
};
