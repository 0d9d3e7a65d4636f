import { z } from 'zod';
import { toMilliseconds } from '../../../model/settings/values.ts';
import { LONGEST_URL, MOST_QUESTIONS, questionSchema, replySchema } from '../../../sources/verifier/question.ts';
import { allowanceOf, creditsOf } from '../../records/credits/account.ts';
import { reservationOf, reserve, settleReservation } from '../../records/credits/reservations.ts';
import { estimateOf } from '../../records/credits/rules.ts';
import { newId } from '../../store/ids.ts';
import type { ReservationRow } from '../../store/schema/credits.ts';
import { fromJson } from '../../store/schema/json.ts';
import { iso, MINUTE, SECOND } from '../../store/time.ts';
import { verify } from '../../work/verifications.ts';
import { openVerifier } from '../../work/verifier/access.ts';
import { HttpError, orNotFound } from '../http/problem.ts';
import { allow, id, type Routes } from '../http/route.ts';
import { historySchema, verificationRequestSchema, verificationSchema } from '../schemas/verifications.ts';

const bodyLimit = MOST_QUESTIONS * (LONGEST_URL + 200);
/** The command asks again for late answers, so this only sets how soon it gets the others. */
const LONG_POLL = SECOND;
/** A command that makes no call for this long is assumed to have crashed, and its reservation is settled. */
const RESERVATION_TIMEOUT = 3 * MINUTE;

export const verificationRoutes: Routes = (app, context) => {
  const schema = { body: verificationRequestSchema, response: { 200: z.object({ items: z.array(verificationSchema) }) } };
  app.post(
    '/api/v1/verifications',
    { ...allow('editor', 'The verdicts on these URLs, as far as they are known in time', schema), bodyLimit },
    async ({ workspaceId, body }) => ({
      items: await verify(
        context,
        workspaceId,
        body,
        AbortSignal.timeout(Math.max(SECOND, Math.ceil(toMilliseconds(body.wait)))),
      ),
    }),
  );

  const history = {
    querystring: z.object({ url: z.string().max(LONGEST_URL) }),
    response: { 200: z.object({ items: z.array(historySchema) }) },
  };
  app.get('/api/v1/verifications/history', allow('admin', 'What the verifier has seen of a URL', history), async ({ query }) => {
    const rows = await context.db
      .selectFrom('answers')
      .selectAll()
      .where('url', '=', query.url)
      .where('checkedAt', '>', 0)
      .orderBy('region')
      .orderBy('checkedAt', 'desc')
      .execute();
    const items = rows.map(({ region, kind, checkedAt, history }) => ({
      region,
      kind,
      checkedAt: iso(checkedAt),
      history: fromJson(history).map(({ at, ...sighting }) => ({ since: iso(at), ...sighting })),
    }));
    return { items };
  });
};

/** What a signed-in `linkproof check` calls. */
export const commandRoutes: Routes = (app, context) => {
  const { db, now } = context;

  async function own(workspaceId: string, reservationId: string): Promise<ReservationRow> {
    const reservation = await reservationOf(db, reservationId);
    return orNotFound(
      reservation?.workspaceId === workspaceId && reservation.runId === null ? reservation : undefined,
      'reservation',
    );
  }

  const start = {
    body: z.strictObject({ pageLimit: z.int().min(1).max(1_000_000_000) }),
    response: { 200: z.object({ reservation: z.object({ id: z.string(), estimate: z.int() }).nullable() }) },
  };
  app.post(
    '/api/v1/verifier/start',
    allow('editor', "Reserve a command's credits, if they are counted", start),
    async ({ workspaceId, body }) => {
      const cost = {
        most: body.pageLimit,
        estimate: estimateOf(body.pageLimit, undefined),
        expiresAt: now() + RESERVATION_TIMEOUT,
      };
      const request = { id: newId(), workspaceId, subject: 'Command line', runId: null, monitorId: null, ...cost };
      return { reservation: (await reserve(context, request)) ?? null };
    },
  );

  const answers = {
    body: z.strictObject({ reservation: id.optional(), questions: z.array(questionSchema).max(MOST_QUESTIONS) }),
    response: { 200: z.object({ items: z.array(replySchema) }) },
  };
  app.post(
    '/api/v1/verifier/answers',
    { ...allow('editor', "Answer a command's questions, in their order", answers), bodyLimit },
    async ({ workspaceId, body: { reservation, questions } }) => {
      if (reservation) {
        if ((await own(workspaceId, reservation)).settledAt !== null) throw new HttpError(409, 'This run has been settled.');
        await db
          .updateTable('reservations')
          .set({ expiresAt: now() + RESERVATION_TIMEOUT })
          .where('id', '=', reservation)
          .execute();
      } else if ((await allowanceOf(db, workspaceId)) !== undefined) {
        throw new HttpError(409, 'Credits are counted here, so a run has to begin with POST /api/v1/verifier/start.');
      }
      const signal = AbortSignal.timeout(LONG_POLL);
      const ask = await openVerifier(context, { workspaceId, reservationId: reservation, signal });
      return { items: await Promise.all(questions.map(ask)) };
    },
  );

  const end = {
    body: z.strictObject({ reservation: id }),
    response: { 200: z.object({ charged: z.int(), balance: z.int().nullable() }) },
  };
  app.post('/api/v1/verifier/end', allow('editor', "Settle a command's credits", end), async ({ workspaceId, body }) => {
    await settleReservation(context, (await own(workspaceId, body.reservation)).id);
    return { charged: (await own(workspaceId, body.reservation)).used, balance: (await creditsOf(context, workspaceId)).balance };
  });
};
