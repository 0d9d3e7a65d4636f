// Charges for the verifier's answers. No more links are asked about at once than the credits could pay for.
import pLimit from 'p-limit';
import { type Ask, DECLINED, type Question, type Reply } from '../../../sources/verifier/question.ts';
import { batched } from '../../../util/batch.ts';
import { paidAmong, pay } from '../../records/credits/reservations.ts';
import { isChargeable } from '../../records/verifier/rules.ts';
import type { Context } from '../../store/context.ts';

const BATCH_SIZE = 500;
const NO_CREDITS: Reply = { state: 'out-of-credits' };

export async function metered(context: Context, reservationId: string | undefined, ask: Ask): Promise<Ask> {
  if (reservationId === undefined) return ask;
  const opening = await pay(context, reservationId, []);
  if (!opening) return async () => DECLINED;
  let { room } = opening;
  // An unverified link is free, so a question waits for those under way before it is refused.
  const limit = pLimit(Math.max(1, room));

  const charge = async (urls: readonly string[]): Promise<Set<string> | undefined> => {
    const result = await pay(context, reservationId, urls);
    room = result?.room ?? 0;
    limit.concurrency = Math.max(1, room);
    return result?.paid;
  };
  const payFor = batched(BATCH_SIZE, async (urls: readonly string[]) => {
    const paid = await charge(urls);
    return urls.map((url) => paid?.has(url) === true);
  });
  /** By another region, or by an attempt that crashed. It also refreshes `room`, since another run may have released credits. */
  const isPaid = batched(BATCH_SIZE, async (urls: readonly string[]) => {
    await charge([]);
    const paid = await paidAmong(context.db, reservationId, urls);
    return urls.map((url) => paid.has(url));
  });

  async function askAndPay(question: Question): Promise<Reply> {
    const reply = await ask(question);
    if (reply.state !== 'ended' || !isChargeable(question, reply.outcome)) return reply;
    return (await payFor(question.url)) ? reply : NO_CREDITS;
  }

  return async (question) => {
    try {
      do {
        const reply = await limit(() => (room > 0 ? askAndPay(question) : undefined));
        if (reply) return reply;
        if (await isPaid(question.url)) return await ask(question);
      } while (room > 0);
      return NO_CREDITS;
    } catch (error) {
      context.log.warn({ err: error }, 'could not charge for a link, so the run checks it itself');
      return DECLINED;
    }
  };
}
