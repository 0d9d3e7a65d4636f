// A run reserves credits at its start, pays for links as they are settled, and is settled itself once, however it ends.
import type { Context } from '../../store/context.ts';
import { idOf } from '../../store/ids.ts';
import { saveRows } from '../../store/rows.ts';
import type { BalanceRow, ReservationRow } from '../../store/schema/credits.ts';
import type { Db } from '../../store/schema/tables.ts';
import { allowanceOf, book, lockMonth, openMonth } from './account.ts';
import { balanceOf, roomOf, spend } from './rules.ts';

type Order = Omit<ReservationRow, 'month' | 'reserved' | 'used' | 'settledAt'>;

export const reservationOf = (db: Db, id: string): Promise<ReservationRow | undefined> =>
  db.selectFrom('reservations').selectAll().where('id', '=', id).executeTakeFirst();

/** Undefined without an allowance. A second call with the same id gives the first one's reservation. */
export async function reserve({ db, now }: Context, order: Order): Promise<ReservationRow | undefined> {
  if ((await allowanceOf(db, order.workspaceId)) === undefined) return undefined;
  return db.transaction().execute(async (trx) => {
    const balance = await openMonth(trx, order.workspaceId, now());
    if (!balance) return undefined;
    const reserved = Math.min(order.estimate, Math.max(0, balanceOf(balance)));
    const made = await trx
      .insertInto('reservations')
      .values({ ...order, month: balance.month, reserved, used: 0, settledAt: null })
      .onConflict((conflict) => conflict.doNothing())
      .returningAll()
      .executeTakeFirst();
    if (made) await book(trx, balance, 'reserve', reserved, now(), made);
    return made ?? reservationOf(trx, order.id);
  });
}

/** Undefined if it has been settled, or its workspace is gone. */
async function whileOpen<Result>(
  db: Db,
  id: string,
  work: (trx: Db, reservation: ReservationRow, balance: BalanceRow) => Promise<Result>,
): Promise<Result | undefined> {
  const before = await reservationOf(db, id);
  if (before?.settledAt !== null) return undefined;
  return db.transaction().execute(async (trx) => {
    const balance = await lockMonth(trx, before.workspaceId, before.month);
    const reservation = await reservationOf(trx, id);
    return reservation?.settledAt === null ? work(trx, reservation, balance) : undefined;
  });
}

/** Those of the URLs that the reservation has paid for. */
export async function paidAmong(db: Db, id: string, urls: readonly string[]): Promise<Set<string>> {
  const ids = urls.map((url) => idOf(id, url));
  const rows = urls.length > 0 ? await db.selectFrom('charges').select('id').where('id', 'in', ids).execute() : [];
  const paid = new Set(rows.map((row) => row.id));
  return new Set(urls.filter((_, at) => paid.has(ids[at] as string)));
}

/** Pays for as many of the links as there are credits for. Tells which are paid for, and how many more could be. */
export function pay(
  { db, now }: Context,
  id: string,
  urls: readonly string[],
): Promise<{ paid: Set<string>; room: number } | undefined> {
  return whileOpen(db, id, async (trx, reservation, balance) => {
    const paid = await paidAmong(trx, id, urls);
    const unpaid = [...new Set(urls)].filter((url) => !paid.has(url));
    const { given, used, reserved } = spend(reservation, balanceOf(balance), unpaid.length);
    const bought = unpaid.slice(0, given);
    await saveRows(
      trx,
      'charges',
      bought.map((url) => ({ id: idOf(id, url), reservationId: id })),
    );
    if (reserved > reservation.reserved) await book(trx, balance, 'reserve', reserved - reservation.reserved, now(), reservation);
    if (given > 0) await trx.updateTable('reservations').set({ used, reserved }).where('id', '=', id).execute();
    return { paid: new Set([...paid, ...bought]), room: roomOf({ ...reservation, used, reserved }, balanceOf(balance)) };
  });
}

export async function settleReservation({ db, now }: Context, id: string): Promise<void> {
  await whileOpen(db, id, async (trx, reservation, balance) => {
    await book(trx, balance, 'release', reservation.reserved, now(), reservation);
    await book(trx, balance, 'charge', reservation.used, now(), reservation);
    await trx.updateTable('reservations').set({ settledAt: now() }).where('id', '=', id).execute();
    await trx.deleteFrom('charges').where('reservationId', '=', id).execute();
  });
}
