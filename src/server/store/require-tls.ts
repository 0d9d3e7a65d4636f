// The mail server's password and the database's contents cross the internet only over TLS, unless their URL says otherwise.
import { addressGuard } from '../../engine/net/addresses.ts';
import { DnsResolver } from '../../engine/net/dns.ts';

type Resolve = (hostname: string) => Promise<string[]>;

const isPublic = addressGuard();
const names = new DnsResolver();
const resolveName: Resolve = (hostname) => names.resolve(hostname);

/** A name that does not resolve now may resolve to a public address by the time of the connection. */
async function mayBePublic(hostname: string, resolve: Resolve): Promise<boolean> {
  const addresses = await resolve(hostname.replace(/^\[|\]$/g, '')).catch(() => undefined);
  return addresses?.some(isPublic) ?? true;
}

const withParameter = (url: string, parameter: string): string => `${url}${url.includes('?') ? '&' : '?'}${parameter}`;

export async function smtpUrlWithTls(url: string, resolve = resolveName): Promise<string> {
  const { protocol, hostname, password, searchParams } = new URL(url);
  const isChosen = protocol === 'smtps:' || ['requireTLS', 'ignoreTLS', 'secure'].some((name) => searchParams.has(name));
  return password && !isChosen && (await mayBePublic(hostname, resolve)) ? withParameter(url, 'requireTLS=true') : url;
}

export async function databaseUrlWithTls(url: string, resolve = resolveName, env = process.env): Promise<string> {
  // The driver also takes URLs without a host, for a Unix socket.
  if (!URL.canParse(url)) return url;
  const { hostname, searchParams } = new URL(url);
  const host = searchParams.get('host') ?? hostname;
  const isChosen = env.PGSSLMODE || [...searchParams.keys()].some((name) => name.startsWith('ssl'));
  if (isChosen || /^(?:$|\/|%2f)/i.test(host)) return url;
  return (await mayBePublic(host, resolve)) ? withParameter(url, 'sslmode=verify-full') : url;
}
