// With credentials, any request may act in the user's name, and no list of actions is complete. So a URL is requested
// only when it looks like a page.
import { queryOf } from '../../util/url-parts.ts';
import { wordSet } from '../../util/word-set.ts';
import { isIdentifier, isManual, isTopic, MANUALS, namesTarget, segmentsOf, VERBS, withoutEnding } from './actions.ts';
import { hasFileEnding } from './kinds.ts';
import { isReadCommand, mayNameThing, namesCommand, plainName, searches, selectsPage, tracksVisitor } from './parameters.ts';
import { isHex } from './tokens.ts';

/** Verbs that seldom name a page. */
const COMMANDS = new Set([
  ...VERBS,
  ...wordSet(`add create edit publish unpublish ban unban suspend lock unlock impersonate restore revert rollback undo undelete reset
  resend retry rerun restart reboot toggle enable mark unmark unarchive unwatch unlike unpin unblock unassign unlink disconnect
  duplicate clone refund void dismiss regenerate rotate flush clear promote demote mute unmute reopen resolve redeem terminate del
  increment decrement reindex rebuild kill wipe truncate expire masquerade`),
]);
/** Verbs that also name pages, and so count only beside an identifier or as a parameter. */
const MAY_COMMAND =
  wordSet(`archive close complete finish start stop pause resume run execute send submit save update set make move copy
  merge assign like vote star follow watch pin flag block hide join leave claim pay renew sync switch import deploy invite subscribe
  done ping`);

/** Commands of several words, written without their separators. */
const PHRASE = /^(?:mark(?:all)?(?:as)?(?:un)?(?:read|seen)|readall|(?:log|sign)inas|switchuser|endsession)$/;
/** The next segment names a record even when it is a word, as in /users/alice. */
const COLLECTIONS = wordSet(
  'user users people members accounts projects repos groups teams posts orders tickets issues tasks items threads',
);
/** Parameters whose value is the path in an application that has one address, as in `?r=post/delete`. */
const ROUTE_KEY = /^(?:r|p|route|url|path|page|view|module)$/i;

/** Nouns that name a part of the thing before them, as in /users/5/profile. Plurals and most abstract nouns need no entry. */
const PARTS =
  wordSet(`view show read index home main page print feed rss atom amp embed about info overview summary detail profile
  dashboard board list map tree calendar timeline activity history log wiki blog forum gallery photo image video media file
  content text body team people staff contact help faq guide manual library api intro status report invoice receipt preview
  chapter lesson day week month year latest general account admin billing security readme changelog roadmap menu schedule
  pdf csv json xml`);
const NOUN = /[^s]s$|(?:tion|sion|[a-z]{4}ment|ness|ity|ance|ence|ogy|ing|ial|ory)$|^[a-z]{1,2}$|\d|[^ -~]/;

const wordsOf = (name: string): string[] =>
  name
    .split(/[-_ +.]+|(?<=[a-z])(?=[A-Z])/)
    .filter(Boolean)
    .map((word) => word.toLowerCase());
const isVerb = (word: string): boolean => COMMANDS.has(word) || MAY_COMMAND.has(word);
const isCommand = (word: string): boolean => COMMANDS.has(word);
const isPhrase = (name: string): boolean => PHRASE.test(plainName(name));
const isYear = (segment: string): boolean => /^(?:19|20)\d\d$/.test(segment);

/** A verb alone or with a short object, as `mark-as-read` is. A longer name is a title. */
const startsWith = (words: readonly string[], test: (word: string) => boolean): boolean =>
  words.length <= 3 && test(words[0] as string);

/** The verb may also come second, as in `soft-delete` and `user_delete`. */
const hasVerb = (words: readonly string[]): boolean =>
  startsWith(words, isVerb) || (words.length === 2 && isVerb(words[1] as string));

function mayActAfterIdentifier(segment: string, isLast: boolean): boolean {
  const words = wordsOf(withoutEnding(segment));
  const [word = ''] = words;
  if (hasVerb(words) || (words.length === 4 && isCommand(word))) return true;
  return isLast && words.length === 1 && !/\.html?$/i.test(segment) && !PARTS.has(word) && !NOUN.test(word);
}

/** The numbers of a date, a page number or a leading version name no record. */
function namesRecord(segments: readonly string[], index: number): boolean {
  const before = segments[index - 1];
  const segment = segments[index] as string;
  if (before === undefined || before === 'page') return false;
  if (!isIdentifier(segment)) return /^[A-Z]{2,10}-\d+$/.test(segment);
  // Words with a digit, such as html5, are identifiers only to a known verb.
  if (!/^\d+$/.test(segment)) return segment.length >= 8;
  const inDate = segments.slice(Math.max(0, index - 2), index + 1).findIndex(isYear);
  return inDate < 0 || (isYear(segment) && !/^\d\d?$|^[^-]*-[^-]*-/.test(segments[index + 1] ?? '') && !isTopic(before));
}

/** Whether a verb here would have an object in the segments before it, as in /5/, /5-my-title/, /users/alice/ and /admin/. */
function followsObject(segments: readonly string[], index: number): boolean {
  const before = segments[index - 1] ?? '';
  if (/^[1-9]\d*(?:-|$)/.test(before)) return !isYear(before.slice(0, 4)) && (index === 1 || before.includes('-'));
  return before === 'admin' || before === 'account' || COLLECTIONS.has(segments[index - 2] ?? '');
}

function commandInPath(segments: readonly string[], query: string, isManualHost: boolean): string | undefined {
  const hasTarget = namesTarget(query);
  let inManual = isManualHost;
  return segments.find((segment, index) => {
    const isLast = index === segments.length - 1;
    const before = segments[index - 1] ?? '';
    inManual ||= MANUALS.has(before.toLowerCase());
    if (isLast && hasFileEnding(segment)) return false;
    if (namesRecord(segments, index - 1) && mayActAfterIdentifier(segment, isLast)) return true;
    const name = withoutEnding(segment);
    const words = wordsOf(name);
    const next = segments[index + 1] ?? '';
    const takesTarget = isLast ? hasTarget : /^\d+$|^[\da-f-]{16,}$/.test(next) && !isYear(next);
    if (takesTarget) return startsWith(words, isVerb) || isPhrase(name) || (words.length === 2 && isCommand(words[1] as string));
    if (isIdentifier(before) && !/^\d+$/.test(before)) return startsWith(words, isVerb);
    // A manual's pages are static, but a wiki's page is a record that a verb can follow.
    const followsWikiPage = segments.slice(0, Math.max(0, index - 1)).includes('wiki');
    if ((inManual && !followsWikiPage) || isTopic(before) || /\.html?$/i.test(segment)) return false;
    if (isPhrase(name)) return true;
    // A verb before a name, as in /ban/alice.
    if (!isLast) return index === segments.length - 2 && words.length === 1 && isCommand(words[0] as string);
    if (words.length === 1 && isVerb(words[0] as string) && followsObject(segments, index)) return true;
    if (words.length === 2 && query && isCommand(words[1] as string)) return true;
    return words.length <= 2 && (isCommand(words[0] as string) || (index > 0 && segment === 'new'));
  });
}

/** `list_clear` and `showdelete` only begin as reads. A number is a record after `task`, and a command's code after `action`. */
function isHarmlessCommand(key: string, value: string): boolean {
  if (/^\d+$/.test(value)) return mayNameThing(key) || /^(?:a|task|mode)$/i.test(key);
  const rest = wordsOf(value.replace(/^(?:view|show|list|read|display|browse)/i, ''));
  return isReadCommand(value) && !rest.some(isCommand) && !isPhrase(value);
}

function commandInQuery(query: string): string | undefined {
  const parameters = new URLSearchParams(query.replaceAll(';', '&'));
  const hasId = parameters.has('id');
  for (const [key, value] of parameters) {
    const pair = value ? `${key}=${value.slice(0, 40)}` : key;
    if (namesCommand(key)) {
      if (isHarmlessCommand(key, value)) continue;
      return pair;
    }
    if (key !== 'start' && startsWith(wordsOf(key), isVerb) && !/^(?:0|false|no)$|^\d{4}-\d\d/i.test(value)) return key;
    if (hasId && /^(?:status|state)$/i.test(key)) return pair;
    const isRoute = ROUTE_KEY.test(key) && (hasId || value.includes('/')) && !value.includes(':');
    if (isRoute && commandInPath(value.split('/').filter(Boolean), hasId ? 'id=1' : '', false)) return pair;
    if (selectsPage(key) || searches(key) || tracksVisitor(key)) continue;
    const isSwitch =
      /^(?:1|true|yes|on)$/i.test(value) && !/^(?:amp|v|ver|version|all|full|tab|step|show.*|include.*|is.*)$/i.test(key);
    if (isSwitch || startsWith(wordsOf(value), isCommand)) return pair;
    // A short nonce, as WordPress and phpBB make them.
    if (value.length >= 8 && isHex(value) && !/^v(?:er|ersion)?$/.test(key)) return key;
  }
  return undefined;
}

/** What keeps this URL from looking like a page, if anything does. */
export const commandIn = (url: string): string | undefined =>
  commandInPath(segmentsOf(url), queryOf(url), isManual(url)) ?? (url.includes('?') ? commandInQuery(queryOf(url)) : undefined);
