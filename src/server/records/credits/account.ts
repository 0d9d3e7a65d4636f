// Every change of a balance is one transaction that locks its month, and writes the ledger entry that explains it.
import type { Context } from '../../store/context.ts';
import { idOf, newId } from '../../store/ids.ts';
import { saveRows } from '../../store/rows.ts';
import type { BalanceRow, CreditLedgerRow, ReservationRow } from '../../store/schema/credits.ts';
import type { Db } from '../../store/schema/tables.ts';
import { iso } from '../../store/time.ts';
import { balanceOf, monthOf, nextMonth } from './rules.ts';

export async function allowanceOf(db: Db, workspaceId: string): Promise<number | undefined> {
  return (await db.selectFrom('allowances').select('allowance').where('id', '=', workspaceId).executeTakeFirst())?.allowance;
}

export function lockMonth(trx: Db, workspaceId: string, month: string): Promise<BalanceRow> {
  return trx
    .insertInto('balances')
    .values({ id: idOf(workspaceId, month), workspaceId, month, granted: 0, charged: 0, reserved: 0 })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ month }))
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Records a positive or negative number of credits, and updates `balance`. */
export async function addLedgerEntry(
  trx: Db,
  balance: BalanceRow,
  kind: CreditLedgerRow['kind'],
  credits: number,
  at: number,
  { subject = '', runId = null, monitorId = null }: Partial<ReservationRow> = {},
): Promise<void> {
  const amount = kind === 'allowance' || kind === 'release' ? credits : 0 - credits;
  if (kind === 'allowance') balance.granted += amount;
  else balance[kind === 'charge' ? 'charged' : 'reserved'] -= amount;
  const { workspaceId, month } = balance;
  await trx
    .insertInto('ledger')
    .values({ id: newId(), workspaceId, month, kind, amount, subject, runId, monitorId, at })
    .execute();
  await saveRows(trx, 'balances', [balance]);
}

/** Locks this month, and grants what the allowance calls for. Undefined without an allowance. */
export async function openMonth(trx: Db, workspaceId: string, now: number): Promise<BalanceRow | undefined> {
  const balance = await lockMonth(trx, workspaceId, monthOf(now));
  const allowance = await allowanceOf(trx, workspaceId);
  if (allowance === undefined) return undefined;
  if (allowance !== balance.granted) await addLedgerEntry(trx, balance, 'allowance', allowance - balance.granted, now);
  return balance;
}

export async function setAllowance({ db, now }: Context, workspaceId: string, allowance: number | null): Promise<void> {
  const at = now();
  await db.transaction().execute(async (trx) => {
    await lockMonth(trx, workspaceId, monthOf(at));
    if (allowance === null) await trx.deleteFrom('allowances').where('id', '=', workspaceId).execute();
    else await saveRows(trx, 'allowances', [{ id: workspaceId, workspaceId, allowance }]);
    await openMonth(trx, workspaceId, at);
  });
}

export interface Credits {
  allowance: number | null;
  balance: number | null;
  charged: number;
  reserved: number;
  renewsAt: string;
}

export async function creditsOf({ db, now }: Context, workspaceId: string): Promise<Credits> {
  const at = now();
  const renewsAt = iso(nextMonth(at));
  const thisMonth = db
    .selectFrom('balances')
    .selectAll()
    .where('id', '=', idOf(workspaceId, monthOf(at)));
  const balance =
    (await allowanceOf(db, workspaceId)) !== undefined &&
    ((await thisMonth.executeTakeFirst()) ?? (await db.transaction().execute((trx) => openMonth(trx, workspaceId, at))));
  if (!balance) return { allowance: null, balance: null, charged: 0, reserved: 0, renewsAt };
  return {
    allowance: balance.granted,
    balance: balanceOf(balance),
    charged: balance.charged,
    reserved: balance.reserved,
    renewsAt,
  };
}
