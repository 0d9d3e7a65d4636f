// Stands between a run and the verifier: no more links are asked about than could be paid for, and each settled one is.

import { type Ask, DECLINED, type Reply } from '../../../sources/verifier/question.ts';
import { gathering } from '../../../util/gather.ts';
import { paidAmong, pay } from '../../records/credits/reservations.ts';
import { isSettled } from '../../records/verifier/rules.ts';
import type { Context } from '../../store/context.ts';

const AT_ONCE = 500;
const OUT: Reply = { state: 'out-of-credits' };

export async function metered(context: Context, reservationId: string | undefined, ask: Ask): Promise<Ask> {
  if (reservationId === undefined) return ask;
  const opening = await pay(context, reservationId, []);
  if (!opening) return async () => DECLINED;
  let { room } = opening;
  let asking = 0;
  const line: ((admitted: boolean) => void)[] = [];

  /** A link that ends unverified is free and makes room again, so nobody is turned away while others are being asked. */
  function admit(): void {
    for (const next of line.splice(0, Math.max(0, room - asking))) {
      asking++;
      next(true);
    }
    if (asking === 0) for (const next of line.splice(0)) next(false);
  }

  const payFor = gathering(AT_ONCE, async (urls: string[]) => {
    const result = await pay(context, reservationId, urls);
    room = result?.room ?? 0;
    return urls.map((url) => result?.paid.has(url) === true);
  });
  /** By another region, or by an attempt that crashed. Another run may also have given credits back by now. */
  const isPaid = gathering(AT_ONCE, async (urls: string[]) => {
    room = (await pay(context, reservationId, []))?.room ?? 0;
    const paid = await paidAmong(context.db, reservationId, urls);
    return urls.map((url) => paid.has(url));
  });

  return async function askAndPay(question): Promise<Reply> {
    const admitted = await new Promise<boolean>((resolve) => {
      line.push(resolve);
      admit();
    });
    try {
      if (!admitted && (await isPaid(question.url))) return await ask(question);
      if (!admitted) return room > 0 ? await askAndPay(question) : OUT;
      const reply = await ask(question);
      if (reply.state !== 'ended' || !isSettled(question, reply.outcome)) return reply;
      return (await payFor(question.url)) ? reply : OUT;
    } catch (error) {
      context.log.warn({ err: error }, 'could not charge for a link, so the run checks it itself');
      return DECLINED;
    } finally {
      if (admitted) asking--;
      admit();
    }
  };
}
