// Patterns that pass over plainly written tags, which is nearly all of a page. They are compiled to machine code at once,
// where the cursor of tags.ts runs slowly until V8 has optimised it. What they do not match is left to that cursor.
import { RAW_TEXT_ELEMENTS } from './tags.ts';

/** The tags that must not be passed over. */
export interface Wanted {
  opening: readonly string[];
  closing: readonly string[];
  attributes: readonly string[];
  /** A pattern for what follows the `<`. */
  starts: string;
}

/** Tried first, which saves a sixth of the time. No caller wants these. */
const COMMONEST = '/(?:span|a|p|code|em|td|dt|dd)|(?:span|code|p|em|td|dd)(?: class="[^"]*")?';
/** What may follow an attribute's name. Minifiers leave the quotes out. */
export const ANY_VALUE = String.raw`(?:="[^"]*"|='[^']*'|=[^\s"'>]+)?`;
/** It needs no decoding, and ends at the same place however it is quoted. */
const PLAIN_VALUE = String.raw`[^\s"'>&\x80-\xff]+`;
/** None of these gives a link a mark or an anchor. */
const OF_A_LINK = `(?: (?:(?:class|title|target|lang|hreflang|role|tabindex|accesskey|aria-[a-z]+)${ANY_VALUE}|rel="(?![^"]*(?:follow|[A-Z&]))[^"]*")){0,8}`;

const nameOtherThan = (names: readonly string[]): string => `(?!(?:${names.join('|')})[ />])[a-z][a-z\\d]*`;
const startOtherThan = (names: readonly string[]): string => nameOtherThan([...names, ...RAW_TEXT_ELEMENTS, 'svg', 'math']);
const attributesOtherThan = (names: readonly string[]): string =>
  `(?: (?!(?:${names.join('|')})[= />])[a-z-]+${ANY_VALUE}){0,12}`;

function skipping({ opening, closing, attributes, starts }: Wanted): string {
  const start = `(?!${starts})${startOtherThan(opening)}${attributesOtherThan(attributes)}(?: ?/)?`;
  return `[^<]*(?:<(?:${COMMONEST}|/${nameOtherThan([...closing, 'svg', 'math'])}|${start})>[^<]*){0,200}`;
}

/** Skips text and the plain tags that are not wanted. */
export const skipPattern = (wanted: Wanted): RegExp => new RegExp(skipping(wanted), 'y');

/**
 * Skips the same, and then takes a plain link or a tag that is wanted only for its id, unless that is one of `withId`.
 * Its groups are the link up to its href, that quote, the href and the rest of the tag; and the id's quote and the id.
 */
export function plainPattern(wanted: Wanted, withId: readonly string[]): RegExp {
  const link = `(<a${OF_A_LINK} href=(["']?))(${PLAIN_VALUE})(\\2${OF_A_LINK}>)`;
  const others = attributesOtherThan(wanted.attributes);
  const id = `<${startOtherThan([...wanted.opening, ...withId])}${others} id=(["']?)(${PLAIN_VALUE})\\5${others}>`;
  return new RegExp(`${skipping(wanted)}(?:${link}|${id})?`, 'y');
}
