// Every reason that a link can get, and every gap that a run can leave, with all that depends on which one it is.
// docs/reference/reasons.md explains each, and a test keeps it complete.
import type { Reader } from './audience.ts';
import type { Verdict } from './vocabulary.ts';

export type Trait =
  /** The target is not there, so another address may help. */
  | 'missing'
  /** A restart or a busy moment causes it, so the server confirms it before it counts. */
  | 'may-pass'
  /** The request is made a second time after a pause. */
  | 'retried'
  /** The host said nothing at all. After a week of this, the server calls the link probably dead. */
  | 'silent'
  /** The request timed out or its connection was dropped, as when a server is overloaded or ignores robots. */
  | 'no-response'
  /** The address guard refused the connection, so nothing was sent. */
  | 'guarded'
  /** A redirect to a sign-in page may end so. Any other ending means that the sign-in page itself failed. */
  | 'may-be-sign-in'
  /** No connection gave an answer, as when this machine's network is down. */
  | 'unreachable'
  /** During an outage, a site may answer so for every page. */
  | 'outage'
  /** The fault is on the checker's side, so a browser would fail too. */
  | 'local'
  /** It follows from the link or from the page that holds it, so a request alone cannot check it again. */
  | 'needs-crawl'
  /** `--policy strict` calls it broken even without a failing status. */
  | 'strict'
  /** The decision to skip is made again when more is known of the link. */
  | 'provisional'
  /** The run was stopped before the link was checked. */
  | 'stop'
  /** It leaves the run incomplete. */
  | 'cuts-run'
  /** Examples would tell the reader nothing. */
  | 'self-evident';

/** A line under Not checked: "3 `noun`s `which`. `remedy`". */
export interface Omission {
  noun?: string;
  which: string;
  remedy: (to: Reader) => string;
  /** In place of the remedy, for a scan. */
  inScan?: string;
}

interface Traits {
  traits?: readonly Trait[];
}

type Row = Traits & { label?: string } & ({ verdict: Exclude<Verdict, 'skipped'> } | ({ verdict: 'skipped' } & Omission));

const NO_LIMIT = 'A monitor has no such limit.';
const CHECK_THE_BUILD = 'Build the site, and check the build.';
const ACTION = {
  verdict: 'skipped',
  traits: ['provisional', 'may-be-sign-in'],
  remedy: (to: Reader) => `If one is safe to request, allow it with ${to.setting('allowActions', 'PATTERN')}.`,
  inScan: 'A scan never requests these. Open them yourself, if that is safe.',
} as const;

const nameThePage = (to: Reader): string => `If one is a real page, name it with ${to.setting('page', 'URL')}.`;

// biome-ignore format: a table reads best with a row to a line
const ROWS = {
  ok: { verdict: 'ok', label: 'OK', traits: ['may-be-sign-in'] },
  moved: { verdict: 'redirect' },
  redirected: { verdict: 'redirect' },

  'not-found': { verdict: 'broken', traits: ['missing', 'outage'] },
  'client-error': { verdict: 'broken', traits: ['outage'] },
  'server-error': { verdict: 'broken', traits: ['may-pass', 'retried', 'outage'] },
  'no-such-host': { verdict: 'broken', traits: ['unreachable', 'outage'] },
  refused: { verdict: 'broken', traits: ['may-pass', 'retried', 'unreachable', 'outage'] },
  'bad-certificate': { verdict: 'broken', traits: ['outage'] },
  'redirect-loop': { verdict: 'broken', traits: ['outage'] },
  'too-many-redirects': { verdict: 'broken' },
  'invalid-url': { verdict: 'broken', label: 'Invalid URL', traits: ['needs-crawl'] },
  'local-address': { verdict: 'broken', traits: ['needs-crawl'] },
  expired: { verdict: 'broken', label: 'Expired address', traits: ['needs-crawl'] },
  'soft-404': { verdict: 'broken', label: 'Soft 404', traits: ['missing', 'outage'] },
  parked: { verdict: 'broken' },
  removed: { verdict: 'broken' },
  'no-site': { verdict: 'broken', traits: ['may-pass'] },
  'missing-object': { verdict: 'broken', traits: ['missing', 'outage'] },
  'sign-in-prompt': { verdict: 'broken', label: 'Sign-in prompt' },
  'wrong-type': { verdict: 'broken', traits: ['missing', 'outage'] },
  'unwritten-page': { verdict: 'broken', traits: ['needs-crawl'] },

  forbidden: { verdict: 'blocked', traits: ['may-be-sign-in'] },
  challenge: { verdict: 'blocked', label: 'Bot check' },
  'rate-limited': { verdict: 'blocked' },
  'known-blocker': { verdict: 'blocked', traits: ['unreachable'] },
  'sign-in-page': { verdict: 'blocked', label: 'Sign-in page' },
  'consent-page': { verdict: 'blocked' },
  'redirect-unanswered': { verdict: 'blocked', traits: ['strict'] },

  timeout: { verdict: 'unverified', traits: ['may-pass', 'no-response', 'silent', 'unreachable', 'outage', 'strict'] },
  'connection-lost': { verdict: 'unverified', traits: ['may-pass', 'retried', 'no-response', 'silent', 'unreachable', 'outage', 'strict'] },
  'dns-failure': { verdict: 'unverified', label: 'DNS failure', traits: ['may-pass', 'retried', 'silent', 'unreachable', 'outage', 'local', 'strict'] },
  'cdn-error': { verdict: 'unverified', label: 'CDN error', traits: ['may-pass', 'retried'] },
  'protocol-error': { verdict: 'unverified', traits: ['may-pass', 'outage', 'strict'] },
  'local-failure': { verdict: 'unverified', traits: ['may-pass', 'retried', 'unreachable', 'local'] },
  'needs-browser': { verdict: 'unverified', label: 'Needs a browser' },
  'awaiting-confirmation': { verdict: 'unverified', traits: ['local'] },

  ignored: { verdict: 'skipped', traits: ['provisional', 'may-be-sign-in', 'self-evident'], which: 'that you ignore', remedy: (to) => `Drop the ${to.setting('ignore')}, ${to.setting('excludePage')} or ${to.setting('kinds')} setting that leaves them out.` },
  'action-link': { ...ACTION, which: 'that may do something, such as log out' },
  'carries-token': { ...ACTION, which: 'with a secret' },
  'application-view': { verdict: 'skipped', traits: ['provisional', 'may-be-sign-in'], which: 'to admin, edit and history views, or to copies of a page', remedy: (to) => `Nobody wrote these. ${nameThePage(to)}`, inScan: 'Nobody wrote these.' },
  'example-domain': { verdict: 'skipped', which: 'to example.com, .net or .org', remedy: (to) => `If one is a real address, allow it with ${to.setting('allowActions', 'PATTERN')}.`, inScan: 'These domains are reserved for examples.' },
  'private-address': { verdict: 'skipped', traits: ['guarded', 'strict'], which: 'to a private address', remedy: () => 'Only public addresses can be scanned without signing in.' },
  'unsafe-port': { verdict: 'skipped', traits: ['guarded'], which: 'to a port that is not allowed', remedy: () => 'Serve them on another port.', inScan: 'Serve them on a standard port.' },
  robots: { verdict: 'skipped', traits: ['may-be-sign-in'], which: 'that robots.txt forbids', remedy: (to) => `${to.isCommand ? 'Run without' : 'Turn off'} ${to.setting('robots')}. Other sites' rules always hold for reading their pages.` },
  'external-off': { verdict: 'skipped', traits: ['self-evident'], which: 'to other sites', remedy: (to) => (to.isCommand ? 'Run without --no-external or --offline.' : `Turn on ${to.setting('external')}.`) },
  'internal-off': { verdict: 'skipped', traits: ['provisional', 'self-evident'], which: 'within the site', remedy: (to) => `${to.isCommand ? 'Run without' : 'Turn on'} ${to.setting('internal')}.` },
  'over-limit': { verdict: 'skipped', traits: ['cuts-run'], which: 'past a limit', remedy: (to) => `Raise ${to.setting('maxLinks')} or ${to.setting('maxExternal')}. No URL over 16 KB is requested.`, inScan: NO_LIMIT },
  'out-of-time': { verdict: 'skipped', traits: ['stop', 'cuts-run'], which: 'left when time ran out', remedy: (to) => `Give it a longer ${to.setting('budget')}.`, inScan: 'A monitor can be given more time.' },
  'request-budget': { verdict: 'skipped', traits: ['stop', 'cuts-run'], which: 'left when requests ran out', remedy: (to) => `Raise ${to.setting('maxRequests')}.`, inScan: NO_LIMIT },
  'out-of-credits': { verdict: 'skipped', traits: ['stop', 'cuts-run'], which: 'left when credits ran out', remedy: () => "Ask the server's operator for more credits." },
  interrupted: { verdict: 'skipped', traits: ['stop', 'cuts-run', 'self-evident'], which: 'left when the run was stopped', remedy: () => 'Run it again, to its end.' },
  'site-down': { verdict: 'skipped', traits: ['stop', 'cuts-run'], which: 'left when the site stopped answering', remedy: () => 'Run it again when the site is back.' },
  trap: { verdict: 'skipped', which: 'in an endless pattern', remedy: nameThePage },
  'app-route': { verdict: 'skipped', which: 'that _redirects hands to a script or a function', remedy: (to) => `Serve the site, and check its URL with ${to.setting('render', 'auto')}.` },
  'needs-build': { verdict: 'skipped', which: 'that only the built site can settle', remedy: () => CHECK_THE_BUILD },
  'outside-root': { verdict: 'skipped', which: 'outside the root folder', remedy: () => 'Name a folder that holds them with --root.' },
} as const satisfies Record<string, Row>;

/** Checks that did not run, apart from skipped links. */
// biome-ignore format: a table reads best with a row to a line
const GAP_ROWS = {
  'unread-pages': { noun: 'page', which: 'checked but not read', remedy: (to) => `Their own links were not read: widen ${to.setting('within')}.` },
  'partly-read': { traits: ['cuts-run'], noun: 'page', which: 'read only in part', remedy: (to) => `They were too large, too slow or cut off; open them, or raise ${to.setting('timeout')}.${to.isCommand ? ' With --render, -v says why.' : ''}`, inScan: 'It was too large or too slow to be read to its end.' },
  'built-by-script': { noun: 'page', which: 'built by script', remedy: (to) => `Their links are written by script: ${to.isCommand ? 'run with' : 'turn on'} ${to.setting('render', 'auto')}.`, inScan: 'A monitor can read it in a browser.' },
  'unread-stylesheets': { noun: 'stylesheet', which: 'checked but not read', remedy: (to) => `Their own links were not read: use ${to.setting('level', 'full')}.` },
  'unread-sitemap': { noun: 'sitemap', which: 'that could not be read', remedy: () => 'Check that each is an XML or plain-text sitemap of at most 50 MB.' },
  silenced: { noun: 'page', which: 'with a link or fragment that you silence', remedy: (to) => `Remove the ignore comment, the data-proofer-ignore attribute or the ${to.setting('ignore')} pattern with a #.`, inScan: 'A comment or an attribute in the page asks for that.' },
  'computed-links': { which: 'whose address a template or script computes', remedy: () => CHECK_THE_BUILD },
  'unread-syntax': { noun: 'cross-reference', which: 'to code, or in syntax that is not read', remedy: () => CHECK_THE_BUILD },
  'unread-files': { noun: 'file', which: 'of templates, or in a format that is not read', remedy: () => CHECK_THE_BUILD },
  'given-up': { traits: ['cuts-run'], which: 'on a host that kept asking for a pause', remedy: (to) => `Their host kept asking for a pause: run it later, with a lower ${to.setting('rate')}.`, inScan: 'Their host kept asking for a pause: scan it later.' },
  'network-down': { traits: ['cuts-run', 'self-evident'], which: 'that the network could not reach', remedy: (to) => `Check ${to.machine}'s connection, DNS and proxy, and run it again.` },
} as const satisfies Record<string, Omission & Traits>;

export type Reason = keyof typeof ROWS;
export type Gap = keyof typeof GAP_ROWS;

const TABLE: Record<Reason | Gap, Traits & Partial<Omission> & { verdict?: Verdict; label?: string }> = { ...ROWS, ...GAP_ROWS };

export const REASONS = Object.keys(ROWS) as [Reason, ...Reason[]];
export const GAPS = Object.keys(GAP_ROWS) as [Gap, ...Gap[]];

/** Under the default policy. */
export const verdictOf = (reason: Reason): Verdict => ROWS[reason].verdict;

export const hasTrait = (reason: Reason | Gap, trait: Trait): boolean => TABLE[reason].traits?.includes(trait) ?? false;

export const labelOfReason = (reason: Reason): string =>
  TABLE[reason].label ?? reason.charAt(0).toUpperCase() + reason.slice(1).replaceAll('-', ' ');

/** A rule in the settings can skip a link that has any reason. */
export function omissionOf(reason: Reason | Gap): Required<Pick<Omission, 'noun' | 'which'>> {
  const { noun = 'link', which = 'skipped by a rule' } = TABLE[reason];
  return { noun, which };
}

export function remedyOf(reason: Reason | Gap, to: Reader): string {
  const { remedy, inScan } = TABLE[reason];
  return (to.isScan ? inScan : undefined) ?? remedy?.(to) ?? 'A rule in the settings skips them.';
}
