// The API's verdicts, reasons and notes, for people who never open a terminal.
import type { NotChecked, Reason, ScanLink, Verdict } from '../api/schema';
import { SETTINGS, type SettingName } from '../monitors/settings-table.ts';
import { counted, labelOf } from '../ui/format.ts';
import type { Tone } from '../ui/text.tsx';

export interface Standing {
  label: string;
  tone: Tone;
}

export const VERDICTS: Record<Verdict, Standing> = {
  broken: { label: 'Broken', tone: 'bad' },
  blocked: { label: 'Blocked', tone: 'doubt' },
  unverified: { label: 'Unverified', tone: 'doubt' },
  redirect: { label: 'Redirect', tone: 'good' },
  skipped: { label: 'Not checked', tone: 'plain' },
  ok: { label: 'OK', tone: 'good' },
};

export const WHY_DOUBTS_DO_NOT_COUNT =
  'These do not count as broken: their sites turned the checker away or gave no clear answer, and they may well work for a person.';

export const NOTES: Record<ScanLink['notes'][number], string> = {
  'missing-fragment': 'The page opens, but the #section that the link names is not on it.',
  'redirected-to-home': 'It redirects to a home page, which often means that the page is gone.',
  'mixed-content': 'It is loaded over http into an https page, which browsers may refuse.',
  'incomplete-chain': 'The server leaves out a part of its certificate chain, which some clients need.',
  'partly-read': 'Only a part of it could be read.',
};

export const SUGGESTIONS: Record<string, string> = {
  redirect: 'Link to its new address',
  'letter-case': 'Use its real letter case',
  'nearest-page': 'The nearest page is',
  'nearest-fragment': 'The nearest section is',
  scheme: 'Add its scheme',
  archive: 'Link to an archived copy',
};

const REASONS: Partial<Record<Reason, string>> = {
  'soft-404': 'Soft 404',
  'invalid-url': 'Invalid URL',
  'dns-failure': 'DNS failure',
  'cdn-error': 'CDN error',
  'sign-in-page': 'Sign-in page',
  'sign-in-prompt': 'Sign-in prompt',
  challenge: 'Bot check',
  ok: 'OK',
};

export const reasonOf = (reason: Reason): string => REASONS[reason] ?? labelOf(reason);

const GAPS: Partial<Record<NotChecked['reason'], [noun: string, which: string]>> = {
  ignored: ['link', 'that the settings leave out'],
  'action-link': ['link', 'that may do something, such as log out'],
  'carries-token': ['link', 'with a secret in the address'],
  'application-view': ['link', 'to admin, edit and history views, or to copies of a page'],
  'site-down': ['link', 'left when the site stopped answering'],
  'private-address': ['link', 'to a private address'],
  'unsafe-port': ['link', 'to a port that is not allowed'],
  robots: ['link', 'that robots.txt forbids'],
  'external-off': ['link', 'to other sites'],
  'internal-off': ['link', 'within the site'],
  'over-limit': ['link', 'past a limit'],
  'out-of-time': ['link', 'left when time ran out'],
  'request-budget': ['link', 'left when requests ran out'],
  'out-of-credits': ['link', 'left when credits ran out'],
  interrupted: ['link', 'left when the run was stopped'],
  trap: ['link', 'in an endless pattern'],
  'given-up': ['link', 'on a host that kept asking for a pause'],
  'unread-pages': ['page', 'checked but not read'],
  'partly-read': ['page', 'read only in part'],
  'built-by-script': ['page', 'built by script'],
  'unread-sitemap': ['sitemap', 'that could not be read'],
  'network-down': ['link', "out of the server's reach"],
};

export function gapOf({ reason, count }: Pick<NotChecked, 'reason' | 'count'>): string {
  const [noun, which] = GAPS[reason] ?? ['link', 'skipped by a rule'];
  return `${counted(count, noun)} ${which}`;
}

const named = (name: SettingName): string => `“${SETTINGS[name].label}”`;

const REWORDINGS: [RegExp, string][] = [
  [/Run without --no-external or --offline/, `Turn on ${named('external')}`],
  [/Run without --no-internal/, `Turn on ${named('internal')}`],
  [/Run without --robots/, `Turn off ${named('robots')}`],
  [/([Rr])un with --level full/, `$1ead the whole site, under ${named('level')}`],
  [/run with --render auto/, `turn on ${named('render')}`],
  [/-H 'Cookie: …'/, `a cookie under ${named('header')}`],
  [/ With --render, -v says why\./, ''],
  [/with -H\b/, `under ${named('header')}`],
  [/[Aa]llow (?:it|them) with (--allow-network [^ ]+)\.$/, "the server's operator can start it with $1."],
  [/\. the server's/, ". The server's"],
  [/\b([Tt])his machine/, '$1he Linkproof server'],
];

/** The engine's advice names flags. This names the fields of the monitor's form instead. */
export function inFormWords(advice: string): string {
  const reworded = REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), advice);
  return reworded.replace(/(?<= )--([a-z-]+)(?: (?:PATTERN|URL))?/g, (flag, words: string) => {
    const name = words.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    return Object.hasOwn(SETTINGS, name) ? named(name as SettingName) : flag;
  });
}
