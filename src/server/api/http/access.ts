// Identifies the caller, and enforces the access that each route declares.
import { timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import type { Caller } from '../../records/accounts/caller.ts';
import { workspacesOf } from '../../records/accounts/workspaces.ts';
import type { Context } from '../../store/context.ts';
import { sha256 } from '../../store/ids.ts';
import { ROLES, type Role } from '../../store/schema/enums.ts';
import { MINUTE } from '../../store/time.ts';
import { HttpError, orNotFound } from './problem.ts';
import type { Access, App } from './route.ts';
import { csrfTokenOf, SESSION_COOKIE } from './sessions.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** On every route that is not public. */
    caller: Caller;
    /** On routes that ask for a role. */
    workspaceId: string;
    /** Rejects with an HttpError if the caller has lost the route's access since the request began. */
    checkAccessAgain(): Promise<void>;
  }
}

const safeEqual = (one: string, other: string): boolean => timingSafeEqual(Buffer.from(sha256(one)), Buffer.from(sha256(other)));
const bearerOf = (request: FastifyRequest): string => request.headers.authorization?.match(/^Bearer +(\S+)$/i)?.[1] ?? '';

async function callerByToken({ db, now, log }: Context, bearer: string): Promise<Caller | undefined> {
  const token = await db.selectFrom('tokens').selectAll().where('hash', '=', sha256(bearer)).executeTakeFirst();
  if (!token) return undefined;
  if (now() - (token.lastUsedAt ?? 0) > MINUTE) {
    // Not awaited: a request that only reads should not queue behind a run's results.
    const update = db.updateTable('tokens').set({ lastUsedAt: now() }).where('id', '=', token.id).execute();
    update.catch((error: unknown) => log.warn({ err: error }, 'could not note the use of a token'));
  }
  return { name: token.name, userId: token.userId, admin: token.admin === 1, token };
}

export async function callerBySession({ db, now }: Context, session: string): Promise<Caller | undefined> {
  const user = await db
    .selectFrom('sessions')
    .innerJoin('users', 'users.id', 'sessions.userId')
    .select(['users.id', 'name', 'admin'])
    .where('sessions.id', '=', sha256(session))
    .where('expiresAt', '>', now())
    .executeTakeFirst();
  return user && { name: user.name, userId: user.id, admin: user.admin === 1, session };
}

/** Undefined for an anonymous caller. A public route may call this to treat signed-in callers differently. */
export async function identify(context: Context, request: FastifyRequest): Promise<Caller | undefined> {
  // Another scheme is meant for a proxy in front of us.
  if (bearerOf(request)) return callerByToken(context, bearerOf(request));
  const session = request.cookies[SESSION_COOKIE];
  const caller = session ? await callerBySession(context, session) : undefined;
  const reads = ['GET', 'HEAD'].includes(request.method);
  if (session && caller && !reads && !safeEqual(String(request.headers['x-csrf-token']), csrfTokenOf(session))) {
    throw new HttpError(403, 'Send the csrfToken of GET /api/v1/session in the X-CSRF-Token header.');
  }
  return caller;
}

/** The workspace that the request names, or else the caller's first, if the caller has this role in it. */
export async function resolveWorkspace({ db }: Context, request: FastifyRequest, caller: Caller, needed: Role): Promise<string> {
  // Downloads and event streams cannot set a header.
  const named = request.headers['x-workspace'] ?? (request.query as { workspace?: unknown }).workspace;
  const wanted = named ?? caller.token?.workspaceId;
  const workspaces = await workspacesOf(db, caller);
  const workspace = orNotFound(wanted === undefined ? workspaces[0] : workspaces.find(({ id }) => id === wanted), 'workspace');
  if (ROLES.indexOf(workspace.role) < ROLES.indexOf(needed)) throw new HttpError(403, `This takes the role of ${needed}.`);
  return workspace.id;
}

async function authorize(context: Context, request: FastifyRequest, access: Access | undefined): Promise<void> {
  if (access === 'public') return;
  const { metricsToken } = context.config;
  if (access === 'metrics' && metricsToken && safeEqual(bearerOf(request), metricsToken)) return;
  const caller = await identify(context, request);
  if (!caller) throw new HttpError(401, 'Sign in, or send a valid API token as "Authorization: Bearer TOKEN".');
  request.caller = caller;
  if (access === undefined) throw new HttpError(403, 'This route is open to nobody.');
  if (access === 'admin' || access === 'metrics') {
    if (!caller.admin) throw new HttpError(403, 'This takes an administrator.');
  } else if (access !== 'known') request.workspaceId = await resolveWorkspace(context, request, caller, access);
}

export function guardRoutes(app: App, context: Context): void {
  app.decorateRequest('caller');
  app.decorateRequest('workspaceId');
  app.addHook('onRequest', async (request) => {
    if (!request.is404) await authorize(context, request, request.routeOptions.config.access);
  });
  app.decorateRequest('checkAccessAgain', async function (this: FastifyRequest): Promise<void> {
    const { workspaceId } = this;
    await authorize(context, this, this.routeOptions.config.access);
    // A request that names no workspace gets the caller's first, which may now be another.
    if (this.workspaceId !== workspaceId) throw new HttpError(404, 'There is no such workspace.');
  });
  // A client can hold back a body until after its access has ended, and then make itself a token or an invitation.
  app.addHook('preHandler', async (request) => {
    if (!request.is404 && !['GET', 'HEAD'].includes(request.method)) await request.checkAccessAgain();
  });
}
