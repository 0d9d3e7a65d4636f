import { index, maybeNumber, maybeText, number, partOf, table, text } from './statements.ts';

const workspaceId = partOf('workspaces');
const monitorId = partOf('monitors');

// biome-ignore format: a table reads best in a few lines, with its indexes below
export const VERIFIER = [
  table('answers', {
    region: text, host: text, url: text, kind: text, trusted: number, checkedAt: number, wantedSince: number,
    wantsBrowser: number, queuedAt: maybeNumber, part: maybeText, history: text,
  }),
  index('answers', ['region', 'host', 'queuedAt'], { where: '"queuedAt" is not null' }),
  index('answers', ['checkedAt']),
  table('hosts', { answeredAt: number, quietUntil: number }),
  table('suspicions', { workspaceId, since: number, lastSeen: number }),

  table('citations', { monitorId, url: text, kind: text, count: number, pageCount: number, places: text }),
  index('citations', ['monitorId', 'id']),
  table('watches', { monitorId, every: maybeText, links: maybeNumber, dueAt: maybeNumber, fullAt: maybeNumber }),
  index('watches', ['dueAt']),

  table('allowances', { workspaceId, allowance: number }),
  table('balances', { workspaceId, month: text, granted: number, charged: number, reserved: number }),
  table('reservations', {
    workspaceId, month: text, subject: text, runId: maybeText, monitorId: maybeText, most: number, estimate: number,
    reserved: number, used: number, expiresAt: maybeNumber, settledAt: maybeNumber,
  }),
  index('reservations', ['settledAt']),
  table('charges', { reservationId: partOf('reservations') }),
  index('charges', ['reservationId']),
  table('ledger', {
    workspaceId, month: text, kind: text, amount: number, subject: text, runId: maybeText, monitorId: maybeText, at: number,
  }),
  index('ledger', ['workspaceId', 'id']),
];
