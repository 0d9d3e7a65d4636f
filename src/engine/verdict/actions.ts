// Links that do something when they are requested.
import { unescape as percentDecode } from 'node:querystring';
import { hostOf, pathOf, queryOf } from '../../util/url-parts.ts';
import { wordSet } from '../../util/word-set.ts';

const LOG_OUT = 'logout logoff signout signoff abmelden ausloggen deconnexion cerrarsesion loggut loggaut logud uitloggen';

/** These act wherever they stand in a path. All words are compared without hyphens, underscores or capitals. */
export const ALWAYS_ACTS = wordSet(`${LOG_OUT}
  unsubscribe unsub optout addtocart addtobasket addtobag addtowishlist addtocompare addtofavorites removefromcart emptycart clearcart`);

/** These act at the end of a path, but also name ordinary documents. */
export const VERBS =
  wordSet(`delete remove destroy trash purge erase confirm verify activate deactivate approve unapprove reject decline accept
  cancel revoke disable unfollow upvote downvote unpublish`);

/** With a verb before them, as in delete-account. */
const OBJECTS =
  wordSet(`account user email mail address subscription order booking reservation appointment item post comment product entry
  record file invite invitation registration signup profile message all member payment newsletter cart`);
const BASKETS = wordSet('cart basket bag wishlist favorites favourites compare');
const BASKET_VERBS = wordSet('add clear empty change update');

/** Parameters whose value names what to do. */
const COMMAND_KEYS = wordSet('action act do op cmd command task mode method func route a wcajax submit');

/** Parameters whose value names a page. */
const PAGE_KEYS = wordSet('page p title view module');
/** Below these, a verb is never the name of a topic. */
const PRIVATE_AREAS = wordSet('admin account dashboard manage settings my');

/** Below these, every page is a document. */
export const MANUALS = wordSet('docs doc documentation reference manual wiki man blob tree');
/** Directly below these, a word is a topic. */
const TOPICS = wordSet(
  'blog tag tags category topic topics help support kb faq learn tutorials articles glossary dictionary commands package',
);

const MAY_ACT = /log|sign|sub|opt|cart|basket|bag|wish|favo|compare|abmeld|conn|sesi|%/i;
const HAS_VERB = new RegExp([...VERBS].join('|'), 'i');
const ENDING = /\.(?:php\d?|aspx?|ashx|jsp|cgi|pl|do|action|cfm|json|js|html?)$/i;
const NAMES_TARGET = /(?:^|&)\w{0,30}id=[^&]/i;

export const isTopic = (segment: string): boolean => TOPICS.has(segment);
export const isManual = (url: string): boolean => /^(?:docs?|developers?|man)\./.test(hostOf(url));
export const namesTarget = (query: string): boolean => NAMES_TARGET.test(query);
export const withoutEnding = (segment: string): string => segment.replace(ENDING, '');

/** Decoded, and without path parameters. */
export const segmentsOf = (url: string): string[] =>
  pathOf(url)
    .split('/')
    .filter(Boolean)
    .map((segment) => percentDecode(segment.replace(/;.*/, '')));

const folded = (word: string): string => word.toLowerCase().replace(/[-_ +]/g, '');

/** A number, a token or an address: what an action is done to. */
export const isIdentifier = (segment: string): boolean =>
  /^\d+$|@|^(?=.*\d)[\w=+~]{4,}$|^[\da-f-]{32,}$|^(?=.*\d)(?=.*[A-Z])[\w=.:-]{16,}$/.test(segment);

const alwaysActs = (word: string): boolean =>
  ALWAYS_ACTS.has(
    word.replace(/^(?:special:)?(?:user|customer|account|email|newsletter|do|wp)?|(?:all|me|now|everywhere)$/g, ''),
  );

/** What stands after the verb that a name starts with: nothing for `delete`, `task` for `deleteTask`. */
function objectOf(name: string): string | undefined {
  const [first = '', ...rest] = name.split(/[-_ +]|(?<=[a-z])(?=[A-Z])/);
  if (VERBS.has(first.toLowerCase())) return rest.length > 2 ? undefined : folded(rest.join('')).replace(/^my/, '');
  const word = folded(name);
  for (const verb of VERBS) if (word.startsWith(verb) && OBJECTS.has(word.slice(verb.length))) return word.slice(verb.length);
  return undefined;
}

const isKnownObject = (object: string | undefined): boolean => object === '' || (object !== undefined && OBJECTS.has(object));

function actionInPath(url: string, query: string): string | undefined {
  const segments = segmentsOf(url);
  const isManualHost = isManual(url);
  const queryNamesTarget = namesTarget(query);
  let before = '';
  let isPrivate = false;
  for (const [index, segment] of segments.entries()) {
    if (MANUALS.has(segment.toLowerCase())) return undefined;
    const name = withoutEnding(segment);
    const word = folded(name);
    const after = segments.slice(index + 1, index + 6);
    const hasTarget = (after.length > 0 && after.every(isIdentifier)) || queryNamesTarget;
    const mayBeTopic = !isPrivate && /^(?:|feed|rss|atom|page\/\d+)$/.test(after.join('/')) && !query;
    if (mayBeTopic && TOPICS.has(before)) return undefined;
    if (alwaysActs(word)) return segment;
    if (BASKETS.has(before) && (BASKET_VERBS.has(word) || VERBS.has(word))) return `${before}/${segment}`;

    const object = objectOf(name);
    if (object !== undefined && hasTarget) return segment;
    // A static file or a manual's page does nothing, unless the URL names a record.
    const isDocument = (/\.html?$/i.test(segment) && !query) || (mayBeTopic && isManualHost && !isIdentifier(before));
    const isPoint = !after.length || (after.length === 1 && (index ? /^[\w-]+$/ : /^\w+$/).test(after[0] as string));
    if (isKnownObject(object) && isPoint && !isDocument) return segment;
    isPrivate ||= PRIVATE_AREAS.has(word);
    if (word !== 'index') before = word;
  }
  return undefined;
}

export function actionInQuery(query: string): string | undefined {
  const acts = (name: string): boolean => alwaysActs(folded(name)) || name === 'del' || isKnownObject(objectOf(name));
  for (const [key, value] of new URLSearchParams(query)) {
    if (acts(key.replace(/[-_]id$|Id$/, '')) && !/^(?:0|false|no)$/i.test(value)) return key;
    if (PAGE_KEYS.has(folded(key)) && alwaysActs(folded(value))) return `${key}=${value}`;
    if (!COMMAND_KEYS.has(folded(key))) continue;
    const parts = value.toLowerCase().split(/[-_./: ]/);
    const inBasket = BASKET_VERBS.has(parts.at(-1) as string) && (BASKETS.has(parts.at(-2) ?? '') || value === 'add');
    if (acts(value) || objectOf(value) !== undefined || parts.some(acts) || inBasket) return `${key}=${value.slice(0, 40)}`;
  }
  return undefined;
}

const LOGS_OUT = new RegExp(`(?:${LOG_OUT.replaceAll(' ', '|')})(?:all|me|now|user|everywhere)?$`);

/** Whether a part of its path ends a session, under /docs/ or anywhere. A title that only mentions it does not. */
export const logsOut = (url: string): boolean =>
  segmentsOf(url).some((segment) => segment.split(/[-_ +]/).length <= 3 && LOGS_OUT.test(folded(withoutEnding(segment))));

/** The word that makes this URL an action, if it is one. */
export function actionIn(url: string): string | undefined {
  const query = queryOf(url);
  const path = pathOf(url);
  return ((MAY_ACT.test(path) || HAS_VERB.test(path)) && actionInPath(url, query)) || (query ? actionInQuery(query) : undefined);
}
