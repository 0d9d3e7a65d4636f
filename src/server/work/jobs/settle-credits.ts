import { settleReservation } from '../../records/credits/reservations.ts';
import type { Context } from '../../store/context.ts';
import type { JobKind } from '../../store/queue/jobs.ts';
import { ACTIVE_STATES } from '../../store/schema/enums.ts';

/** Open reservations whose run has ended or is gone, or whose caller has timed out. */
const abandonedReservations = ({ db, now }: Context) =>
  db
    .selectFrom('reservations')
    .leftJoin('runs', (join) => join.onRef('runs.id', '=', 'reservations.runId').on('runs.state', 'in', ACTIVE_STATES))
    .select('reservations.id')
    .where('settledAt', 'is', null)
    .where('runs.id', 'is', null)
    .where((eb) => eb.or([eb('expiresAt', 'is', null), eb('expiresAt', '<=', now())]));

export const settlementJob: JobKind = {
  concurrency: () => 4,
  due: async (context, limit) => (await abandonedReservations(context).limit(limit).execute()).map(({ id }) => id),
  async work(context, id) {
    if (await abandonedReservations(context).where('reservations.id', '=', id).executeTakeFirst())
      await settleReservation(context, id);
  },
};
