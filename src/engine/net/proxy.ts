// Which proxy a request goes through, and how to tell the proxy's own answer from the site's.
import { unescape as percentDecode } from 'node:querystring';
import type { Answer } from '../../model/outcome.ts';
import { isUnder } from '../../util/url-parts.ts';
import { UsageError } from '../../util/usage-error.ts';
import { isInRange } from './addresses.ts';

export interface Endpoint {
  /** Without the brackets of an IPv6 address. */
  hostname: string;
  port: number;
  secure: boolean;
}

export interface ProxyServer extends Endpoint {
  /** The Proxy-Authorization header, if it needs one. */
  headers: Record<string, string>;
}

export function endpointOf(origin: string): Endpoint {
  const { hostname, port, protocol } = new URL(origin);
  const secure = protocol === 'https:';
  return { hostname: hostname.replace(/^\[|\]$/g, ''), port: port ? Number(port) : secure ? 443 : 80, secure };
}

export const basicCredentials = (userAndPassword: string): string => `Basic ${Buffer.from(userAndPassword).toString('base64')}`;

function parseProxy(text: string | undefined, source: string): ProxyServer | undefined {
  if (!text) return undefined;
  const full = text.includes('://') ? text : `http://${text}`;
  if (!/^https?:/i.test(full) || !URL.canParse(full))
    throw new UsageError(`${source} is not an http:// or https:// proxy address.`);
  const { username, password } = new URL(full);
  const credentials = basicCredentials(percentDecode(`${username}:${password}`));
  return { ...endpointOf(full), headers: username || password ? { 'proxy-authorization': credentials } : {} };
}

function isExempt(entry: string, { hostname, port }: Endpoint): boolean {
  if (entry === '*' || entry === hostname) return true;
  if (entry.includes('/')) return isInRange(hostname, entry);
  const [, name = '', onlyPort] = /^\[?(?:\*?\.)?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  return isUnder(hostname, name) && (!onlyPort || Number(onlyPort) === port);
}

// proxy-from-env is not used: its NO_PROXY takes no address ranges, and a bare domain there does not cover its subdomains.
/** Follows `--proxy`, or else HTTP_PROXY and HTTPS_PROXY, but for what NO_PROXY names. */
export function proxyChooser(named: string | undefined, env: NodeJS.ProcessEnv): (to: Endpoint) => ProxyServer | undefined {
  const forScheme = (name: string): ProxyServer | undefined => parseProxy(named || env[name.toLowerCase()] || env[name], name);
  const [plain, secure] = [forScheme('HTTP_PROXY'), forScheme('HTTPS_PROXY')];
  const exempt = (env.no_proxy || env.NO_PROXY || '').toLowerCase().match(/[^\s,]+/g) ?? [];
  return (to) => (exempt.some((entry) => isExempt(entry, to)) ? undefined : to.secure ? secure : plain);
}

/** Without a tunnel, a proxy reports its own failures as if they were answers. Its 502 and 504 cannot be told from the site's. */
export function isProxyRefusal({ status, headers }: Answer, resolvesHere: boolean): boolean {
  if (status < 400) return false;
  if (headers['x-squid-error'] || /\berror=/.test(headers['proxy-status'] ?? '')) return true;
  return status === 407 || status === 502 || status === 504 || (status >= 500 && !resolvesHere);
}
