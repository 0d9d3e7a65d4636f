import { z } from 'zod';
import { duration, toMilliseconds } from '../../../model/settings/values.ts';
import { withMonitor } from '../../records/monitors/lock.ts';
import { SHORTEST_INTERVAL } from '../../records/monitors/schedule.ts';
import { watchOf } from '../../records/watch/citations.ts';
import { firstRounds } from '../../records/watch/rules.ts';
import { saveRows } from '../../store/rows.ts';
import type { WatchRow } from '../../store/schema/watch.ts';
import { isoOrNull } from '../../store/time.ts';
import { badField, orNotFound } from '../http/problem.ts';
import { allow, byId, type Routes, time } from '../http/route.ts';
import { getMonitor } from '../input/lookups.ts';

const watchSchema = z.object({
  every: z.string().nullable().describe('How often all external links and open findings are checked. Null is never'),
  links: z.int().describe('The external links of the latest crawl'),
  nextAt: time.nullable(),
});

const show = ({ every, links, fullAt }: WatchRow): z.infer<typeof watchSchema> => ({
  every,
  links: links ?? 0,
  nextAt: isoOrNull(fullAt),
});

export const watchRoutes: Routes = (app, context) => {
  const { db, now } = context;
  const schema = { params: byId, response: { 200: watchSchema } };

  app.get('/api/v1/monitors/:id/watch', allow('viewer', "A monitor's link watch", schema), async ({ workspaceId, params }) =>
    show(await watchOf(db, (await getMonitor(db, workspaceId, params.id)).id, now())),
  );

  const body = z.strictObject({ every: z.nullable(duration('30d')) });
  app.put(
    '/api/v1/monitors/:id/watch',
    allow('editor', 'Set how often the link watch looks, or turn it off with null', { ...schema, body }),
    async ({ workspaceId, params, body: { every } }) => {
      const { id } = await getMonitor(db, workspaceId, params.id);
      if (every !== null && toMilliseconds(every) < SHORTEST_INTERVAL)
        throw badField('every', 'takes an interval from 3m to 30d');
      const saved = await withMonitor(context, id, async (trx) => {
        const watch = { ...(await watchOf(trx, id, now())), every, ...firstRounds(every, now()) };
        await saveRows(trx, 'watches', [watch]);
        return watch;
      });
      return show(orNotFound(saved, 'monitor'));
    },
  );
};
