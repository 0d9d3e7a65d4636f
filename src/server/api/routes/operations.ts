import { z } from 'zod';
import { DISK_FULL } from '../../store/disk.ts';
import { readMeta } from '../../store/meta.ts';
import { HttpError } from '../http/problem.ts';
import { allow, type Routes } from '../http/route.ts';

export const operationRoutes: Routes = (app, { db, disk }) => {
  app.get(
    '/healthz',
    allow('public', 'Whether the server is ready', { response: { 200: z.object({ status: z.literal('ok') }) } }),
    async () => {
      await readMeta(db, 'schema').catch(() => {
        throw new HttpError(503, 'The database does not answer.');
      });
      if (await disk.isFull()) throw new HttpError(503, DISK_FULL);
      return { status: 'ok' } as const;
    },
  );

  app.get('/api/v1/openapi.json', allow('known', 'This description of the API', { response: { 200: z.unknown() } }), async () =>
    app.swagger(),
  );
};
