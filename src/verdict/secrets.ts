// URLs that carry a secret: requesting one may use it up, and printing one gives it away.

const MASK = '***';

/** Parameter names, without capitals or punctuation, whose value is a secret whatever it looks like. */
const SECRET_NAME =
  /(?:token(?:hash|key)?|nonce|signature|password|passwd|secret|apikey|accesskey|authkey|credential)$|^(?:sig|pwd?|oobcode|jwt|otp|hmac|sesskey|csrf|xsrf)$/;
/** Cursors, which only say where a list goes on. */
const CURSOR_NAME = /^(?:page|next|nextpage|continuation|pagination|skip)token$/;
/** These are secrets only when the value looks made to be unguessable. */
const MAYBE_SECRET_NAME =
  /^(?:key|code|auth|ticket|pass|sessionid|(?:reset|activation|confirmation|verification|login|invite)(?:key|code))$/;

const PARAMETER = /([?&;#])([^=&?#;\s]{1,100})=([^&#\s]+)/g;
const PASSWORD = /(\/\/[^/?#@:\s]*:)[^/?#\s]+@/g;
/** A long user name with no password is an access token. */
const TOKEN_AS_USER = /(\/\/)[\w.~%-]{20,}(?=(?::\*\*\*)?@)/g;
const JWT = /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]+/g;
const AFTER_SECRET_PATH =
  /(\/(?:(?:reset|confirm|verify|activate|accept|unsubscribe|magic|invit|password|token)[\w-]{0,20})\/(?:[\w-]{1,12}\/)?)([\w=.~-]{16,})(?=[/?#\s]|$)/gi;
const MAY_HOLD_SECRET = /[=@]|eyJ|\/(?:reset|confirm|verify|activate|accept|unsubscribe|magic|invit|password|token)/i;

/** Long, and not made of words. */
const looksRandom = (value: string): boolean =>
  value.length >= 16 &&
  !/\.(?:html?|php|md|pdf)$/.test(value) &&
  /\d[a-zA-Z]{1,8}\d|[a-z][A-Z]{2}.*[a-z][A-Z]|^[\da-f-]{32,}$/.test(value.slice(0, 300));

function isSecret(key: string, value: string): boolean {
  const name = key.toLowerCase().replace(/%5[bd]|[^a-z\d]/g, '');
  if (SECRET_NAME.test(name)) return !CURSOR_NAME.test(name);
  return MAYBE_SECRET_NAME.test(name) && looksRandom(value);
}

/** A URL inside a parameter, such as a sign-in page's way back, may hold a secret of its own. */
function maskNested(value: string): string {
  const mask = (whole: string, start: string, key: string, inner: string): string =>
    isSecret(key, inner) ? `${start}${key}%3D${MASK}` : whole;
  const escaped = value.replace(/(%3F|%26)([\w.-]{1,100})%3D((?:(?!%26).)+)/gi, mask);
  return escaped.replace(/([?;])([\w.-]{1,100})=(.+)/, (whole, start, key, inner) =>
    isSecret(key, inner) ? `${start}${key}=${MASK}` : whole,
  );
}

/** The URL, or any text that holds URLs, with the value of each secret as `***`. */
export function maskSecrets(text: string): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  return text
    .replace(PASSWORD, `$1${MASK}@`)
    .replace(TOKEN_AS_USER, `$1${MASK}`)
    .replace(
      PARAMETER,
      (_, start: string, key: string, value: string) => `${start}${key}=${isSecret(key, value) ? MASK : maskNested(value)}`,
    )
    .replace(JWT, MASK)
    .replace(AFTER_SECRET_PATH, (whole, before: string, value: string) => (looksRandom(value) ? before + MASK : whole));
}

export const carriesSecret = (url: string): boolean => maskSecrets(url) !== url;

/** Also hides these values, plain or escaped, should a site echo them into its links or text. */
export function masker(values: readonly string[]): (text: string) => string {
  const forms = values.flatMap((value) => [value, encodeURIComponent(Buffer.from(value).toString())]);
  return forms.length ? (text) => forms.reduce((rest, form) => rest.replaceAll(form, MASK), maskSecrets(text)) : maskSecrets;
}
