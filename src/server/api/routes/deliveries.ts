import type { DeliveryRow, Recipients } from '../../store/schema/alerts.ts';
import { DELIVERY_STATES } from '../../store/schema/enums.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import type { Db } from '../../store/schema/tables.ts';
import { byColumn, listOf, mapPage, pageOf, pageQuery } from '../http/paging.ts';
import { orNotFound } from '../http/problem.ts';
import { allow, byId, enumList, id, type Routes } from '../http/route.ts';
import { deliverySchema } from '../schemas/alerts.ts';
import { showDelivery } from '../views/deliveries.ts';

const deliveriesOf = (db: Db, workspaceId: string) =>
  db
    .selectFrom('deliveries')
    .innerJoin('channels', 'channels.id', 'deliveries.channelId')
    .selectAll('deliveries')
    .select('channels.name as channelName')
    .where('deliveries.workspaceId', '=', workspaceId);

export const deliveryRoutes: Routes = (app, context) => {
  const { db, now } = context;
  const get = async (workspaceId: string, id: string): Promise<DeliveryRow & { channelName: string }> =>
    orNotFound(await deliveriesOf(db, workspaceId).where('deliveries.id', '=', id).executeTakeFirst(), 'delivery');

  const filters = pageQuery.extend({
    state: enumList(DELIVERY_STATES).optional(),
    channel: id.optional(),
    monitor: id.optional(),
    incident: id.optional(),
  });
  app.get(
    '/api/v1/deliveries',
    allow('viewer', 'The delivery log, newest first', { querystring: filters, response: { 200: listOf(deliverySchema) } }),
    async ({ workspaceId, query }) => {
      let deliveries = deliveriesOf(db, workspaceId);
      if (query.state) deliveries = deliveries.where('state', 'in', query.state);
      for (const noun of ['channel', 'monitor', 'incident'] as const) {
        if (query[noun]) deliveries = deliveries.where(`${noun}Id`, '=', query[noun]);
      }
      return mapPage(await pageOf(deliveries, byColumn('deliveries.id', 'desc'), query), showDelivery);
    },
  );

  app.post(
    '/api/v1/deliveries/:id/retry',
    allow('editor', 'Try a delivery again now, unless it was sent', { params: byId, response: { 200: deliverySchema } }),
    async ({ workspaceId, params }) => {
      const { id, recipients } = await get(workspaceId, params.id);
      // The addresses that were refused are tried again, and those that have the mail are not.
      const accepted = fromJson(recipients)?.accepted ?? [];
      const remaining = accepted.length > 0 ? toJson<Recipients>({ accepted, refused: [] }) : null;
      await db
        .updateTable('deliveries')
        .set({ state: 'pending', nextAttemptAt: now(), recipients: remaining })
        .where('id', '=', id)
        .where('state', '!=', 'sent')
        .execute();
      context.jobs.wake();
      return showDelivery(await get(workspaceId, id));
    },
  );
};
