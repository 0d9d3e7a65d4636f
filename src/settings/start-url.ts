import { UsageError } from '../usage-error.ts';

const LOOPBACK_HOST = /^(?:[^/@]*@)?(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|\[::1\]|0\.0\.0\.0)(?:[:/?#]|$)/i;
const HOST_AND_PORT = /^[^:/]+:\d+(?:[/?#]|$)/;

/** The URL that a person means by what they typed: a bare host gets https://, a bare loopback host http://. */
export function toStartUrl(typed: string): URL {
  const text = typed.trim();
  const refuse = (why: string): never => {
    throw new UsageError(`"${text.replace(/[^/@:]*:[^/@]*@/, '***@').replace(/\?.*/s, '?…')}" ${why}.`);
  };
  const hasScheme = /^[a-z][a-z\d+.-]*:/i.test(text) && !HOST_AND_PORT.test(text);
  if (hasScheme ? !/^https?:\/\/[^/]/i.test(text) : /^(?:https?\/\/|[/.])/i.test(text)) {
    refuse('is not a web address: it should start with http:// or https://');
  }
  const full = hasScheme ? text : `${LOOPBACK_HOST.test(text) ? 'http' : 'https'}://${text}`;
  if (!URL.canParse(full)) refuse('is not a valid URL');
  const url = new URL(full);
  if (!/^(?:[\w-]+\.?)+$|^\[/.test(url.hostname.slice(0, 254).replace(/[\w-]+/g, 'a'))) refuse('has no valid host name');
  url.hash = '';
  return url;
}
