import type { ENTRY_KINDS } from './enums.ts';

/** One workspace's month. Its row is the lock on all of the month's credits. */
export interface BalanceRow {
  id: string;
  workspaceId: string;
  month: string;
  granted: number;
  charged: number;
  reserved: number;
}

/** The credits that one run has reserved and used. They count in the month that it began in. */
export interface ReservationRow {
  /** A monitor's run gives it its own id, so all of its regions and attempts share it. */
  id: string;
  workspaceId: string;
  month: string;
  subject: string;
  /** No foreign keys: a deleted monitor's run is still settled. */
  runId: string | null;
  monitorId: string | null;
  /** Its page limit. Links beyond that many are free. */
  most: number;
  estimate: number;
  reserved: number;
  used: number;
  /** For the command line and the API: when the caller is assumed to have crashed. */
  expiresAt: number | null;
  settledAt: number | null;
}

export interface CreditLedgerRow
  extends Pick<ReservationRow, 'id' | 'workspaceId' | 'month' | 'subject' | 'runId' | 'monitorId'> {
  kind: (typeof ENTRY_KINDS)[number];
  amount: number;
  at: number;
}

export interface CreditTables {
  allowances: { id: string; workspaceId: string; allowance: number };
  balances: BalanceRow;
  reservations: ReservationRow;
  /** The links that an open reservation has paid for. */
  charges: { id: string; reservationId: string };
  ledger: CreditLedgerRow;
}
