import type { FastifyReply } from 'fastify';
import type { Context } from '../../store/context.ts';
import { newToken, sha256 } from '../../store/ids.ts';
import { DAY, SECOND } from '../../store/time.ts';

export const SESSION_COOKIE = 'linkproof_session';
const LIFETIME = 30 * DAY;

/** Another site can make a browser send the cookie, but cannot read it to derive this token. */
export const csrfTokenOf = (session: string): string => sha256(`csrf\n${session}`);

export async function startSession({ db, now, config }: Context, reply: FastifyReply, userId: string): Promise<string> {
  const session = newToken();
  await db
    .insertInto('sessions')
    .values({ id: sha256(session), userId, expiresAt: now() + LIFETIME })
    .execute();
  const secure = config.publicUrl.startsWith('https:') || reply.request.protocol === 'https';
  reply.setCookie(SESSION_COOKIE, session, { path: '/', httpOnly: true, sameSite: 'lax', secure, maxAge: LIFETIME / SECOND });
  return session;
}
