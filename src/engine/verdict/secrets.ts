// URLs that carry a secret: requesting one may use it up, and printing one gives it away.
import { plainName } from './parameters.ts';
import { isTokenShaped } from './tokens.ts';

const MASK = '***';

/** Parameter names, without capitals or punctuation, whose value is a secret whatever it looks like. */
const SECRET_NAME =
  /(?:token(?:hash|key)?|nonce|signature|password|passwd|secret|apikey|accesskey|authkey|credential)$|^(?:sig|pwd?|oobcode|jwt|otp|hmac|sesskey|csrf|xsrf|sectok|formkey)$/;
/** Cursors, which only say where a list goes on. */
const CURSOR_NAME = /^(?:page|next|nextpage|continuation|pagination|skip)token$/;
/** These are secrets only when the value looks made to be unguessable. */
const MAYBE_SECRET_NAME =
  /^(?:key|code|auth|ticket|pass|sessionid|(?:reset|activation|confirmation|verification|login|invite)(?:key|code))$/;
/** These name a thing that anybody may ask for: a record, a playlist, a version. */
const PUBLIC_NAME = /^(?!.*(?:sess|auth|token)|sid$).*id$|^(?:v|ver|version|list|commit|cursor|after|before)$/;

const PARAMETER = /([?&;#])([^=&?#;\s]{1,100})=([^&#\s]+)/g;
/** Joomla makes the token the parameter's name, and some sites the whole query. */
const BARE_VALUE = /([?&])([\w-]{16,})(?==1(?:[&#\s]|$)|[&#\s]|$)/g;
const PASSWORD = /(\/\/[^/?#@:\s]*:)[^/?#\s]+@/g;
/** A long user name with no password is an access token. */
const TOKEN_AS_USER = /(\/\/)[\w.~%-]{20,}(?=(?::\*\*\*)?@)/g;
/** Found in two steps, because one pattern would start over at each `eyJ` of a long value. */
const MAYBE_JWT = /eyJ[\w.-]+/g;
const JWT = /^eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+/;
/** What parts a token from other text in one value, as in `5,TOKEN`, `Bearer TOKEN` and JSON. */
const SEPARATOR = /[,|]|%(?:2[02c]|7c)/i;
const AFTER_SECRET_PATH =
  /((?:\/|%2F)(?:(?:reset|confirm|verify|activate|accept|unsubscribe|magic|invit|password|token)[\w-]{0,20})(?:\/|%2F)(?:[\w-]{1,12}(?:\/|%2F))?)([\w=.~-]{16,})(?=[/?#&\s]|%2F|%3F|$)/gi;
const MAY_HOLD_SECRET = /[=@?]|eyJ|\/(?:reset|confirm|verify|activate|accept|unsubscribe|magic|invit|password|token)/i;

/** In lower case, with two words or more. Hexadecimal letters alone make no word. */
const isSlug = (value: string): boolean =>
  !/[A-Z]/.test(value) && value.split('-').filter((part) => /^[a-z]{3,}$/.test(part) && /[g-z]/.test(part)).length >= 2;

/** Long, and not made of words. */
const looksRandom = (value: string): boolean =>
  value.length >= 16 &&
  !isSlug(value) &&
  !/\.(?:html?|php|md|pdf)$/.test(value) &&
  /\d[a-zA-Z]{1,8}\d|[a-z][A-Z]{2}.*[a-z][A-Z]|^[\da-f-]{32,}$/.test(value.slice(0, 300));

function isSecret(key: string, value: string): boolean {
  const name = plainName(key);
  if (SECRET_NAME.test(name)) return !CURSOR_NAME.test(name);
  return MAYBE_SECRET_NAME.test(name) && looksRandom(value);
}

/** What is shown of a parameter's value, or undefined to show it all. */
type Masking = (key: string, value: string) => string | undefined;

const byName: Masking = (key, value) => (isSecret(key, value) ? MASK : undefined);

/** A value that only looks like a token may be all that tells two pages apart, so its last characters stay. */
const byNameOrShape: Masking = (key, value) => {
  if (isSecret(key, value)) return MASK;
  const name = plainName(key);
  if (!(isTokenShaped(value) || value.split(SEPARATOR).some(isTokenShaped)) || PUBLIC_NAME.test(name) || CURSOR_NAME.test(name))
    return undefined;
  return MASK + value.replace(/%\w\w|[^a-z\d]/gi, '').slice(-4);
};

/** A URL inside a parameter, such as a sign-in page's way back, may hold a secret of its own. */
function maskNested(value: string, mask: Masking): string {
  const masked = (_: string, before: string, key: string, inner: string): string => before + (mask(key, inner) ?? inner);
  return value
    .replace(/(%(?:25)?(?:3F|26)([\w.-]{1,100})%(?:25)?3D)((?:(?!%(?:25)?26).)+)/gi, masked)
    .replace(/([?;]([\w.-]{1,100})=)([^?;]+)/g, masked);
}

function maskWith(text: string, mask: Masking): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  return text
    .replace(PASSWORD, `$1${MASK}@`)
    .replace(TOKEN_AS_USER, `$1${MASK}`)
    .replace(MAYBE_JWT, (found) => found.replace(JWT, MASK))
    .replace(BARE_VALUE, (_, start: string, value: string) => start + (mask('', value) ?? value))
    .replace(
      PARAMETER,
      (_, start: string, key: string, value: string) => `${start}${key}=${mask(key, value) ?? maskNested(value, mask)}`,
    )
    .replace(AFTER_SECRET_PATH, (whole, before: string, value: string) => (looksRandom(value) ? before + MASK : whole));
}

/** The URL, or any text that holds URLs, with each secret and each token-shaped value masked. */
export const maskSecrets = (text: string): string => maskWith(text, byNameOrShape);

/** Its name or its place says that a value is a secret, which a request might use up. */
export const carriesSecret = (url: string): boolean => maskWith(url, byName) !== url;

/** A secret, or a value that is shaped like one. */
export const holdsToken = (url: string): boolean => maskSecrets(url) !== url;

/** Also hides these values, plain or escaped, should a site echo them into its links or text. */
export function masker(values: readonly string[]): (text: string) => string {
  const forms = values.flatMap((value) => [value, encodeURIComponent(Buffer.from(value).toString())]);
  return forms.length ? (text) => forms.reduce((rest, form) => rest.replaceAll(form, MASK), maskSecrets(text)) : maskSecrets;
}
