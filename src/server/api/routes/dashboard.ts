// Serves the built dashboard: its files, and its one page at every address that it has a screen for.
import { fileURLToPath } from 'node:url';
import files from '@fastify/static';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { allow, type Routes } from '../http/route.ts';

const ROOT = fileURLToPath(new URL('./web/', import.meta.url));

/** The first segments of web/routes.tsx. Elsewhere the page comes with a 404, as a link checker would want. */
const SCREENS = /^(?:$|(?:monitors|incidents|scans|alerts|settings|reports|setup|invite|reset|sign-in)(?:\/|$))/;

/** An asset's name holds a hash of its content. */
async function cacheForever(_request: FastifyRequest, reply: FastifyReply): Promise<void> {
  if (reply.statusCode === 200)
    reply.headers({ 'cache-control': 'public, max-age=31536000, immutable', vary: 'accept-encoding' });
}

export const dashboardRoutes: Routes = async (app) => {
  await app.register(files, {
    root: ROOT,
    serve: false,
    preCompressed: true,
    cacheControl: false,
    etag: false,
    lastModified: false,
  });

  const asset = { hide: true, params: z.object({ name: z.string().regex(/^\w[\w.-]*$/) }) };
  const options = { ...allow('public', "One of the dashboard's files", asset), onSend: cacheForever };
  app.get('/assets/:name', options, ({ params }, reply) => reply.sendFile(`assets/${params.name}`));

  const page = { hide: true, params: z.object({ '*': z.string() }) };
  app.get('/*', allow('public', 'The dashboard', page), ({ params, headers }, reply) => {
    const isScreen = SCREENS.test(params['*']);
    if (!isScreen && (params['*'].startsWith('api/') || !headers.accept?.includes('text/html'))) return reply.callNotFound();
    reply.code(isScreen ? 200 : 404).header('x-robots-tag', 'noindex');
    return reply.sendFile('index.html');
  });
};
