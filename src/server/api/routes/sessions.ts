// Set-up, sign-in, invitations and passwords.
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Caller } from '../../records/accounts/caller.ts';
import { emailAddress } from '../../records/accounts/email-address.ts';
import { createOneTimeLink, needsSetup, withdrawResets } from '../../records/accounts/one-time-links.ts';
import { hashPassword, passwordMatches } from '../../records/accounts/passwords.ts';
import { firstWorkspace, workspacesOf } from '../../records/accounts/workspaces.ts';
import type { Context } from '../../store/context.ts';
import { newId, sha256 } from '../../store/ids.ts';
import type { UserRow } from '../../store/schema/accounts.ts';
import type { Role } from '../../store/schema/enums.ts';
import type { Db } from '../../store/schema/tables.ts';
import { iso, MINUTE } from '../../store/time.ts';
import { callerBySession } from '../http/access.ts';
import { badField, HttpError, orNotFound } from '../http/problem.ts';
import { type App, allow, name, noContent, type Routes, time } from '../http/route.ts';
import { csrfTokenOf, SESSION_COOKIE, startSession } from '../http/sessions.ts';
import { findOneTimeLink, useOneTimeLink } from '../input/one-time-links.ts';
import { anyPassword, instanceSchema, linkToken, newPassword, role, type Session, sessionSchema } from '../schemas/accounts.ts';

const userBy = (db: Db, column: 'id' | 'email', value: string | null): Promise<UserRow | undefined> =>
  db.selectFrom('users').selectAll().where(column, '=', value).executeTakeFirst();

async function showSession({ db }: Context, caller: Caller): Promise<Session> {
  const { session, admin, userId } = caller;
  const user = session ? await userBy(db, 'id', userId) : undefined;
  return {
    user: user ?? null,
    admin,
    workspaces: await workspacesOf(db, caller),
    csrfToken: session ? csrfTokenOf(session) : null,
  };
}

async function signIn(context: Context, reply: FastifyReply, userId: string): Promise<Session> {
  return showSession(context, (await callerBySession(context, await startSession(context, reply, userId))) as Caller);
}

async function join(trx: Db, userId: string, workspaceId: string, role: Role): Promise<void> {
  await trx
    .insertInto('members')
    .values({ id: newId(), workspaceId, userId, role })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

async function setPassword(trx: Db, { id: userId, email }: UserRow, passwordHash: string, keptSession = ''): Promise<void> {
  await trx.updateTable('users').set({ passwordHash }).where('id', '=', userId).execute();
  await trx.deleteFrom('sessions').where('userId', '=', userId).where('id', '!=', sha256(keptSession)).execute();
  await withdrawResets(trx, email);
}

/** Limits password attempts per client and per account. */
function passwordRateLimiter(app: App): (request: FastifyRequest, reply: FastifyReply, account: string) => Promise<void> {
  const accounts = new WeakMap<FastifyRequest, string>();
  const limits = [
    app.createRateLimit({ max: 10, timeWindow: MINUTE }),
    app.createRateLimit({ max: 20, timeWindow: 15 * MINUTE, keyGenerator: (request) => accounts.get(request) as string }),
  ];
  return async (request, reply, account) => {
    accounts.set(request, account);
    for (const limit of limits) {
      const state = await limit(request);
      if (state.isAllowed || !state.isExceeded) continue;
      reply.header('retry-after', state.ttlInSeconds);
      throw new HttpError(429, `Too many tries. Wait ${state.ttlInSeconds} seconds.`);
    }
  };
}

export const sessionRoutes: Routes = (app, context) => {
  const { db, now, config } = context;
  const countAttempt = passwordRateLimiter(app);
  const response = { 200: sessionSchema };

  app.get(
    '/api/v1/instance',
    allow('public', 'What a visitor needs before signing in', { response: { 200: instanceSchema } }),
    async () => ({
      needsSetup: await needsSetup(db),
      anonymousScans: config.anonymousScans,
      email: config.smtp !== undefined,
    }),
  );

  const setup = z.strictObject({ token: linkToken, email: emailAddress, name: name.optional(), password: newPassword });
  app.post(
    '/api/v1/setup',
    allow('public', 'Make the first administrator, and sign in', { body: setup, response }),
    async ({ body }, reply) => {
      const oneTimeLink = await findOneTimeLink(context, 'setup', body.token);
      const passwordHash = await hashPassword(body.password, config.passwordCost);
      const workspaceId = await firstWorkspace(db, now());
      const user = { email: body.email, name: body.name ?? body.email, passwordHash, admin: 1 } as const;
      const id = await db.transaction().execute(async (trx) => {
        await useOneTimeLink(trx, oneTimeLink);
        if (await userBy(trx, 'email', body.email)) throw badField('email', 'has an account already');
        const id = newId();
        await trx
          .insertInto('users')
          .values({ ...user, id, createdAt: now() })
          .execute();
        await join(trx, id, workspaceId, 'owner');
        return id;
      });
      return signIn(context, reply, id);
    },
  );

  const credentials = z.strictObject({ email: emailAddress, password: anyPassword });
  app.post('/api/v1/session', allow('public', 'Sign in', { body: credentials, response }), async (request, reply) => {
    await countAttempt(request, reply, request.body.email);
    const user = await userBy(db, 'email', request.body.email);
    const matches = await passwordMatches(request.body.password, user?.passwordHash, config.passwordCost);
    if (!user || !matches) throw new HttpError(401, 'The email address or the password is wrong.');
    return signIn(context, reply, user.id);
  });

  app.get('/api/v1/session', allow('known', 'Who is calling', { response }), ({ caller }) => showSession(context, caller));

  app.delete('/api/v1/session', allow('known', 'Sign out', { response: noContent }), async ({ caller }, reply) => {
    await db
      .deleteFrom('sessions')
      .where('id', '=', sha256(caller.session ?? ''))
      .execute();
    return reply.clearCookie(SESSION_COOKIE, { path: '/' }).code(204).send();
  });

  const change = z.strictObject({ current: anyPassword, password: newPassword });
  app.put(
    '/api/v1/password',
    allow('known', 'Change your password, and end your other sessions and reset links', { body: change, response: noContent }),
    async (request, reply) => {
      const { caller, body } = request;
      if (!caller.session) throw new HttpError(403, 'An API token has no password. Sign in first.');
      const user = orNotFound(await userBy(db, 'id', caller.userId), 'user');
      await countAttempt(request, reply, user.email);
      if (!(await passwordMatches(body.current, user.passwordHash))) throw badField('current', 'is not your password');
      const hash = await hashPassword(body.password, config.passwordCost);
      await db.transaction().execute((trx) => setPassword(trx, user, hash, caller.session));
      return reply.code(204).send();
    },
  );

  const resetLink = {
    body: z.strictObject({ email: emailAddress }),
    response: { 201: z.object({ link: z.string(), expiresAt: time }) },
  };
  app.post(
    '/api/v1/password-resets',
    allow('admin', 'Make a link with which a user sets a new password', resetLink),
    async ({ caller, body }, reply) => {
      if (!(await userBy(db, 'email', body.email))) throw badField('email', 'has no account');
      const { link, expiresAt } = await createOneTimeLink(context, 'reset', body, caller);
      return reply.code(201).send({ link, expiresAt: iso(expiresAt) });
    },
  );

  const reset = z.strictObject({ token: linkToken, password: newPassword });
  app.post(
    '/api/v1/password-resets/accept',
    allow('public', 'Set a new password, and sign in', { body: reset, response }),
    async ({ body }, reply) => {
      const oneTimeLink = await findOneTimeLink(context, 'reset', body.token);
      const user = orNotFound(await userBy(db, 'email', oneTimeLink.email), 'user');
      const hash = await hashPassword(body.password, config.passwordCost);
      await db.transaction().execute(async (trx) => {
        await useOneTimeLink(trx, oneTimeLink);
        await setPassword(trx, user, hash);
      });
      return signIn(context, reply, user.id);
    },
  );

  const preview = {
    body: z.strictObject({ token: linkToken }),
    response: { 200: z.object({ email: z.string(), workspace: z.string(), role, hasAccount: z.boolean() }) },
  };
  app.post('/api/v1/invitations/preview', allow('public', 'What an invitation is for', preview), async ({ body }) => {
    const oneTimeLink = await findOneTimeLink(context, 'invitation', body.token);
    const workspace = await db
      .selectFrom('workspaces')
      .select('name')
      .where('id', '=', oneTimeLink.workspaceId)
      .executeTakeFirstOrThrow();
    const hasAccount = (await userBy(db, 'email', oneTimeLink.email)) !== undefined;
    return { email: oneTimeLink.email as string, workspace: workspace.name, role: oneTimeLink.role as Role, hasAccount };
  });

  const accept = z.strictObject({
    token: linkToken,
    name: name.optional(),
    password: newPassword.describe('Yours, if you have an account'),
  });
  app.post(
    '/api/v1/invitations/accept',
    allow('public', 'Join a workspace, and sign in', { body: accept, response }),
    async (request, reply) => {
      const { body } = request;
      const oneTimeLink = await findOneTimeLink(context, 'invitation', body.token);
      const address = oneTimeLink.email as string;
      const known = await userBy(db, 'email', address);
      if (known) {
        await countAttempt(request, reply, address);
        if (!(await passwordMatches(body.password, known.passwordHash)))
          throw badField('password', 'is not the password of this account');
      }
      const passwordHash = known?.passwordHash ?? (await hashPassword(body.password, config.passwordCost));
      const user: UserRow = known ?? {
        id: newId(),
        email: address,
        name: body.name ?? address,
        passwordHash,
        admin: 0,
        createdAt: now(),
      };
      await db.transaction().execute(async (trx) => {
        await useOneTimeLink(trx, oneTimeLink);
        if (!known) await trx.insertInto('users').values(user).execute();
        await join(trx, user.id, oneTimeLink.workspaceId as string, oneTimeLink.role as Role);
      });
      return signIn(context, reply, user.id);
    },
  );
};
