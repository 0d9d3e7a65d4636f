import { allowanceOf, creditsOf, setAllowance } from '../../records/credits/account.ts';
import { costOf } from '../../records/credits/estimate.ts';
import { reservationOf } from '../../records/credits/reservations.ts';
import { iso } from '../../store/time.ts';
import { resolveWorkspace } from '../http/access.ts';
import { byColumn, listOf, mapPage, pageOf, pageQuery } from '../http/paging.ts';
import { orNotFound } from '../http/problem.ts';
import { allow, byId, type Routes } from '../http/route.ts';
import { getMonitor } from '../input/lookups.ts';
import { allowanceSchema, creditsSchema, ledgerEntrySchema, type RunCredits, runCreditsSchema } from '../schemas/credits.ts';

const UNCOUNTED: RunCredits = { estimate: null, reserved: null, charged: null };

export const creditRoutes: Routes = (app, context) => {
  const { db } = context;
  const response = { 200: creditsSchema };
  const ofRun = { params: byId, response: { 200: runCreditsSchema } };

  app.get('/api/v1/credits', allow('viewer', "The workspace's allowance and balance", { response }), ({ workspaceId }) =>
    creditsOf(context, workspaceId),
  );

  app.put(
    '/api/v1/credits',
    allow('admin', "Set a workspace's monthly allowance, or end it with null", { body: allowanceSchema, response }),
    async (request) => {
      const workspaceId = await resolveWorkspace(context, request, request.caller, 'owner');
      await setAllowance(context, workspaceId, request.body.allowance);
      return creditsOf(context, workspaceId);
    },
  );

  app.get(
    '/api/v1/credits/ledger',
    allow('viewer', 'Every change of the balance, newest first', {
      querystring: pageQuery,
      response: { 200: listOf(ledgerEntrySchema) },
    }),
    async ({ workspaceId, query }) => {
      if ((await creditsOf(context, workspaceId)).allowance === null) return { items: [], next: null };
      const entries = db.selectFrom('ledger').selectAll().where('workspaceId', '=', workspaceId);
      return mapPage(await pageOf(entries, byColumn('id', 'desc'), query), (entry) => ({ ...entry, at: iso(entry.at) }));
    },
  );

  app.get(
    '/api/v1/monitors/:id/credits',
    allow('viewer', 'What its next run is likely to cost', ofRun),
    async ({ workspaceId, params }) => {
      const monitor = await getMonitor(db, workspaceId, params.id);
      if ((await allowanceOf(db, workspaceId)) === undefined) return UNCOUNTED;
      return { ...UNCOUNTED, estimate: (await costOf(context, monitor)).estimate };
    },
  );

  app.get('/api/v1/runs/:id/credits', allow('viewer', "A run's estimate and charge", ofRun), async ({ workspaceId, params }) => {
    const { finishedAt, ...monitor } = orNotFound(
      await db
        .selectFrom('runs')
        .innerJoin('monitors', 'monitors.id', 'runs.monitorId')
        .selectAll('monitors')
        .select('runs.finishedAt')
        .where('runs.id', '=', params.id)
        .where('workspaceId', '=', workspaceId)
        .executeTakeFirst(),
      'run',
    );
    if ((await allowanceOf(db, workspaceId)) === undefined) return UNCOUNTED;
    const held = await reservationOf(db, params.id);
    if (held) return { estimate: held.estimate, reserved: held.reserved, charged: finishedAt === null ? null : held.used };
    return finishedAt === null ? { ...UNCOUNTED, estimate: (await costOf(context, monitor)).estimate } : UNCOUNTED;
  });
};
