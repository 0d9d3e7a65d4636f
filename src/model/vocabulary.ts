// The nouns that every part shares. docs/reasons.md explains each, and a test keeps it true.

export const VERDICTS = ['broken', 'blocked', 'unverified', 'redirect', 'skipped', 'ok'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Every reason, with its verdict under the default policy. */
export const DEFAULT_VERDICTS = {
  ok: 'ok',
  moved: 'redirect',
  redirected: 'redirect',
  'not-found': 'broken',
  'client-error': 'broken',
  'server-error': 'broken',
  'no-such-host': 'broken',
  refused: 'broken',
  'bad-certificate': 'broken',
  'redirect-loop': 'broken',
  'too-many-redirects': 'broken',
  'invalid-url': 'broken',
  'soft-404': 'broken',
  parked: 'broken',
  'missing-object': 'broken',
  'sign-in-prompt': 'broken',
  'wrong-type': 'broken',
  'unwritten-page': 'broken',
  forbidden: 'blocked',
  challenge: 'blocked',
  'rate-limited': 'blocked',
  'known-blocker': 'blocked',
  'sign-in-page': 'blocked',
  'redirect-unanswered': 'blocked',
  timeout: 'unverified',
  'connection-lost': 'unverified',
  'dns-failure': 'unverified',
  'cdn-error': 'unverified',
  'protocol-error': 'unverified',
  'local-failure': 'unverified',
  'awaiting-confirmation': 'unverified',
  ignored: 'skipped',
  'action-link': 'skipped',
  'carries-token': 'skipped',
  'application-view': 'skipped',
  'private-address': 'skipped',
  'unsafe-port': 'skipped',
  robots: 'skipped',
  'external-off': 'skipped',
  'internal-off': 'skipped',
  'over-limit': 'skipped',
  'out-of-time': 'skipped',
  'request-budget': 'skipped',
  'out-of-credits': 'skipped',
  interrupted: 'skipped',
  'site-down': 'skipped',
  trap: 'skipped',
  'outside-root': 'skipped',
} as const satisfies Record<string, Verdict>;
export type Reason = keyof typeof DEFAULT_VERDICTS;
export const REASONS = Object.keys(DEFAULT_VERDICTS) as [Reason, ...Reason[]];

export const NOTES = ['missing-fragment', 'redirected-to-home', 'mixed-content', 'incomplete-chain', 'partly-read'] as const;
export type Note = (typeof NOTES)[number];

/** Checks that did not run, apart from skipped links. */
export const GAPS = ['unread-pages', 'partly-read', 'built-by-script', 'unread-sitemap', 'given-up', 'network-down'] as const;
export type Gap = (typeof GAPS)[number];

export const KINDS = ['link', 'image', 'script', 'style', 'media', 'frame', 'font', 'meta'] as const;
export type Kind = (typeof KINDS)[number];

export const LEVELS = ['page', 'quick', 'surface', 'full'] as const;
export type Level = (typeof LEVELS)[number];

export const POLICIES = ['visitor', 'strict', 'gone'] as const;
export type Policy = (typeof POLICIES)[number];

export const FORMATS = ['text', 'json', 'csv', 'html', 'markdown', 'junit', 'sarif', 'github'] as const;
export type Format = (typeof FORMATS)[number];
