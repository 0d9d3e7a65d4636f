// With credentials, any request may act in the user's name, and no list of actions is complete. So a URL is requested
// only when it looks like a page.
import { queryOf } from '../../util/url-parts.ts';
import { wordSet } from '../../util/word-set.ts';
import { isIdentifier, isManual, isTopic, MANUALS, namesTarget, segmentsOf, VERBS, withoutEnding } from './actions.ts';
import { looksLikeFile } from './kinds.ts';
import { isReadCommand, namesCommand, searches, selectsPage, tracksVisitor } from './parameters.ts';
import { isHex } from './tokens.ts';

/** Verbs that seldom name a page. */
const COMMANDS = new Set([
  ...VERBS,
  ...wordSet(`add create edit publish unpublish ban unban suspend lock unlock impersonate restore revert rollback undo undelete reset
  resend retry rerun restart reboot toggle enable mark unmark unarchive unwatch unlike unpin unblock unassign unlink disconnect
  duplicate clone refund void dismiss regenerate rotate flush clear promote demote mute unmute reopen resolve redeem terminate del`),
]);
/** Verbs that also name pages, and so count only beside an identifier or as a parameter. */
const MAY_COMMAND =
  wordSet(`archive close complete finish start stop pause resume run execute send submit save update set make move copy
  merge assign like vote star follow watch pin flag block hide join leave claim pay renew sync switch import deploy invite subscribe`);

/** Nouns that name a part of the thing before them, as in /users/5/profile. Plurals and most abstract nouns need no entry. */
const PARTS =
  wordSet(`view show read index home main page print feed rss atom amp embed about info overview summary detail profile
  dashboard board list map tree calendar timeline activity history log wiki blog forum gallery photo image video media file
  content text body team people staff contact help faq guide manual library api intro status report invoice receipt preview
  chapter lesson day week month year latest general account admin billing security readme changelog roadmap menu schedule`);
const NOUN = /[^s]s$|(?:tion|sion|[a-z]{4}ment|ness|ity|ance|ence|ogy|ing|ial|ory)$|^[a-z]{1,2}$|\d|[^ -~]/;

const wordsOf = (name: string): string[] => name.split(/[-_ +.]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
const isVerb = (word: string): boolean => COMMANDS.has(word) || MAY_COMMAND.has(word);
const isYear = (segment: string): boolean => /^(?:19|20)\d\d$/.test(segment);

/** A verb alone or with a short object, as `mark-as-read` is. A longer name is a title. */
const startsWith = (words: readonly string[], test: (word: string) => boolean): boolean =>
  words.length <= 3 && test(words[0] as string);

function mayActAfterIdentifier(segment: string, isLast: boolean): boolean {
  const words = wordsOf(withoutEnding(segment));
  if (startsWith(words, isVerb)) return true;
  const [word = ''] = words;
  return isLast && words.length === 1 && !/\.html?$/i.test(segment) && !PARTS.has(word) && !NOUN.test(word);
}

/** The numbers of a date, a page number or a leading version name no record. */
function namesRecord(segments: readonly string[], index: number): boolean {
  const before = segments[index - 1];
  const segment = segments[index] as string;
  if (before === undefined || before === 'page' || !isIdentifier(segment)) return false;
  // Words with a digit, such as html5, are identifiers only to a known verb.
  if (!/^\d+$/.test(segment)) return segment.length >= 8;
  const inDate = segments.slice(Math.max(0, index - 2), index + 1).findIndex(isYear);
  return inDate < 0 || (isYear(segment) && !/^(?:\d\d?|.*-.*-.*)$/.test(segments[index + 1] ?? '') && !isTopic(before));
}

function commandInPath(url: string): string | undefined {
  const segments = segmentsOf(url);
  const hasTarget = namesTarget(queryOf(url));
  let inManual = isManual(url);
  return segments.find((segment, index) => {
    const isLast = index === segments.length - 1;
    const before = segments[index - 1] ?? '';
    inManual ||= MANUALS.has(before.toLowerCase());
    if (isLast && looksLikeFile(url)) return false;
    if (namesRecord(segments, index - 1) && mayActAfterIdentifier(segment, isLast)) return true;
    const words = wordsOf(withoutEnding(segment));
    const next = segments[index + 1] ?? '';
    const takesTarget = isLast ? hasTarget : /^\d+$|^[\da-f-]{16,}$/.test(next) && !isYear(next);
    if (takesTarget || (isIdentifier(before) && !/^\d+$/.test(before))) return startsWith(words, isVerb);
    if (!isLast || inManual || isTopic(before) || /\.html?$/i.test(segment)) return false;
    return words.length <= 2 && (COMMANDS.has(words[0] as string) || (index > 0 && segment === 'new'));
  });
}

function commandInQuery(query: string): string | undefined {
  for (const [key, value] of new URLSearchParams(query.replaceAll(';', '&'))) {
    const pair = value ? `${key}=${value.slice(0, 40)}` : key;
    if (namesCommand(key)) {
      if (isReadCommand(value) || /^\d+$/.test(value)) continue;
      return pair;
    }
    if (key !== 'start' && startsWith(wordsOf(key), isVerb) && !/^(?:0|false|no)$|^\d{4}-\d\d/i.test(value)) return key;
    if (selectsPage(key) || searches(key) || tracksVisitor(key)) continue;
    const isSwitch =
      /^(?:1|true|yes|on)$/i.test(value) && !/^(?:amp|v|ver|version|all|full|tab|step|show.*|include.*|is.*)$/i.test(key);
    if (isSwitch || startsWith(wordsOf(value), (word) => COMMANDS.has(word))) return pair;
    // A short nonce, as WordPress and phpBB make them.
    if (value.length >= 8 && isHex(value) && !/^v(?:er|ersion)?$/.test(key)) return key;
  }
  return undefined;
}

/** What keeps this URL from looking like a page, if anything does. */
export const commandIn = (url: string): string | undefined =>
  commandInPath(url) ?? (url.includes('?') ? commandInQuery(queryOf(url)) : undefined);
