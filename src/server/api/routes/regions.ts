import { activeWorkers, loadWorkers } from '../../records/regions/presence.ts';
import { fromJson } from '../../store/schema/json.ts';
import { isoOrNull } from '../../store/time.ts';
import { listOf } from '../http/paging.ts';
import { allow, type Routes } from '../http/route.ts';
import { type Region, regionSchema } from '../schemas/regions.ts';

export const regionRoutes: Routes = (app, { db, now }) => {
  app.get(
    '/api/v1/regions',
    allow('viewer', 'List the regions that have or had workers, or that a monitor names', {
      response: { 200: listOf(regionSchema) },
    }),
    async ({ workspaceId }) => {
      const workers = (await loadWorkers(db)).filter(({ capacity }) => capacity > 0);
      const monitors = await db.selectFrom('monitors').select('regions').where('workspaceId', '=', workspaceId).execute();
      const named = monitors.flatMap(({ regions }) => fromJson(regions));
      const names = [...new Set([...workers.map(({ region }) => region), ...named])].sort();
      const items = names.map((name): Region => {
        const known = workers.filter(({ region }) => region === name);
        const working = activeWorkers(known, now());
        return {
          name,
          workers: working.length,
          capacity: working.reduce((sum, { capacity }) => sum + capacity, 0),
          lastSeen: isoOrNull(known.reduce((latest, { seenAt }) => Math.max(latest, seenAt), 0) || null),
          monitors: named.filter((region) => region === name).length,
        };
      });
      return { items, next: null };
    },
  );
};
