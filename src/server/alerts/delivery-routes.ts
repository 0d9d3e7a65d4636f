import { fromJson } from '../db/json.ts';
import type { Db, DeliveryRow } from '../db/tables.ts';
import { byColumn, listOf, mapPage, pageOf, pageQuery } from '../http/paging.ts';
import { found } from '../http/problem.ts';
import { allow, byId, id, type Routes, several } from '../http/route.ts';
import { DELIVERY_STATES } from '../nouns.ts';
import { iso, isoOrNull } from '../time.ts';
import { type Delivery, deliverySchema } from './schemas.ts';

export function showDelivery(row: DeliveryRow & { channelName: string }): Delivery {
  const { event, title } = fromJson(row.alert);
  return {
    ...row,
    event,
    title,
    createdAt: iso(row.createdAt),
    nextAttemptAt: isoOrNull(row.nextAttemptAt),
    sentAt: isoOrNull(row.sentAt),
  };
}

const deliveriesOf = (db: Db, workspaceId: string) =>
  db
    .selectFrom('deliveries')
    .innerJoin('channels', 'channels.id', 'deliveries.channelId')
    .selectAll('deliveries')
    .select('channels.name as channelName')
    .where('deliveries.workspaceId', '=', workspaceId);

export const deliveryRoutes: Routes = (app, context) => {
  const { db, now } = context;
  const read = async (workspaceId: string, id: string): Promise<Delivery> =>
    showDelivery(found(await deliveriesOf(db, workspaceId).where('deliveries.id', '=', id).executeTakeFirst(), 'delivery'));

  const filters = pageQuery.extend({
    state: several(DELIVERY_STATES).optional(),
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
      const { id } = await read(workspaceId, params.id);
      await db
        .updateTable('deliveries')
        .set({ state: 'pending', nextAttemptAt: now() })
        .where('id', '=', id)
        .where('state', '!=', 'sent')
        .execute();
      context.jobs.wake();
      return read(workspaceId, id);
    },
  );
};
