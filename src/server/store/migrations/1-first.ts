import { index, maybeNumber, maybePartOf, maybeText, number, partOf, table, text } from './statements.ts';

const workspaceId = partOf('workspaces');
const monitorId = partOf('monitors');

// biome-ignore format: a table reads best in a few lines, with its indexes below
export const FIRST = [
  table('users', { email: `${text} unique`, name: text, passwordHash: text, admin: number, createdAt: number }),
  table('workspaces', { name: text, defaults: text, createdAt: number }),
  table('members', { workspaceId, userId: partOf('users'), role: text }),
  index('members', ['userId', 'workspaceId'], { unique: true }),
  table('sessions', { userId: partOf('users'), expiresAt: number }),
  table('tokens', {
    workspaceId, userId: maybePartOf('users'), name: text, role: text, admin: number, hash: `${text} unique`,
    createdAt: number, lastUsedAt: maybeNumber,
  }),
  table('passes', {
    kind: text, hash: `${text} unique`, workspaceId: maybePartOf('workspaces'), email: maybeText, role: maybeText, expiresAt: number,
  }),

  table('channels', { workspaceId, type: text, name: text, target: text, sealed: text, quietUntil: number, createdAt: number }),
  table('escalations', { workspaceId, name: text, steps: text }),
  table('monitors', {
    workspaceId, name: text, url: text, every: maybeText, cron: maybeText, timezone: maybeText, confirmAfter: text,
    settings: text, sealed: maybeText, channels: text, escalationId: 'text references escalations (id) on delete set null',
    nextRunAt: maybeNumber, lastRunId: maybeText, attention: number, counts: text, trouble: maybeText, summarized: number,
    recentRuns: text, createdAt: number,
  }),
  index('monitors', ['workspaceId', 'attention']),
  index('monitors', ['nextRunAt']),

  table('runs', {
    monitorId, state: text, trigger: text, attempt: number, crashes: number, progress: maybeText, summary: maybeText,
    details: maybeText, sentence: maybeText, added: number, fixed: number, queuedAt: number, startedAt: maybeNumber,
    heartbeatAt: maybeNumber, finishedAt: maybeNumber,
  }),
  index('runs', ['monitorId', 'id']),
  index('runs', ['state', 'finishedAt']),
  index('runs', ['monitorId'], { unique: true, where: "state in ('queued', 'running')" }),
  table('links', { monitorId, url: text, internal: number, lastSeen: number, lastWorked: maybeNumber, lastRead: maybeNumber }),
  index('links', ['monitorId', 'id']),
  'create index links_pages on links ("monitorId", lower(substr(url, 1, 300)), id) where "lastRead" is not null',

  table('findings', {
    monitorId, url: text, group: text, state: text, kind: text, search: text, count: number, pageCount: number,
    firstSeen: number, lastChecked: number, lastWorked: maybeNumber, doubt: maybeText, doubtSince: maybeNumber,
    recheckAt: maybeNumber, announced: number, snoozedUntil: maybeNumber, ignoredReason: maybeText, closedAt: maybeNumber,
    closedAs: maybeText, observed: text,
  }),
  index('findings', ['monitorId', 'state', 'group', 'kind']),
  // One for each order. The columns after the id let a filter pass over a row without reading it.
  index('findings', ['monitorId', 'state', 'search', 'id', 'group', 'kind']),
  index('findings', ['monitorId', 'state', 'firstSeen', 'pageCount', 'id', 'group', 'kind', 'search']),
  index('findings', ['monitorId', 'state', 'pageCount', 'firstSeen', 'id', 'group', 'kind', 'search']),
  index('findings', ['recheckAt', 'monitorId'], { where: '"recheckAt" is not null' }),
  index('findings', ['snoozedUntil'], { where: '"snoozedUntil" is not null' }),
  table('refs', {
    findingId: partOf('findings'), monitorId: text, pageId: text, page: text, count: number, firstSeen: number,
    lastChecked: number, lastWorked: maybeNumber, closedAt: maybeNumber, state: text, group: text, kind: text, places: text,
  }),
  index('refs', ['findingId', 'closedAt', 'id']),
  index('refs', ['monitorId', 'pageId', 'closedAt', 'state', 'group', 'kind', 'findingId']),
  table('changes', { runId: partOf('runs'), findingId: partOf('findings'), change: text }),
  index('changes', ['runId', 'change', 'findingId']),
  index('changes', ['findingId']),

  table('incidents', {
    workspaceId, monitorId, state: text, cause: text, title: text, episode: number, escalates: number, step: number,
    escalateAt: maybeNumber, told: text, openedAt: number, acknowledgedAt: maybeNumber, acknowledgedBy: maybeText,
    resolvedAt: maybeNumber,
  }),
  index('incidents', ['workspaceId', 'id']),
  index('incidents', ['monitorId', 'state']),
  index('incidents', ['monitorId'], { unique: true, where: "state <> 'resolved'" }),
  index('incidents', ['escalateAt']),
  table('timeline', { incidentId: partOf('incidents'), event: text, text, at: number }),
  index('timeline', ['incidentId', 'id']),
  table('deliveries', {
    workspaceId, channelId: partOf('channels'), monitorId: maybeText, incidentId: maybeText, state: text, attempts: number,
    error: maybeText, createdAt: number, nextAttemptAt: maybeNumber, sentAt: maybeNumber, alert: text,
  }),
  index('deliveries', ['workspaceId', 'id']),
  index('deliveries', ['channelId', 'id']),
  index('deliveries', ['state', 'channelId', 'monitorId', 'id']),

  table('scans', {
    workspaceId: maybePartOf('workspaces'), url: text, state: text, attempt: number, error: maybeText, createdAt: number,
    startedAt: maybeNumber, finishedAt: maybeNumber, progress: maybeText, report: maybeText,
  }),
  index('scans', ['workspaceId', 'id']),
  index('scans', ['state']),
  table('shares', {
    workspaceId: maybePartOf('workspaces'), monitorId: maybePartOf('monitors'), scanId: maybePartOf('scans'),
    hash: `${text} unique`, sealed: text, createdAt: number, revokedAt: maybeNumber,
  }),
  index('shares', ['monitorId']),
  index('shares', ['scanId']),
];
