// Resolves host names. The system's lookup runs on a few shared threads, where one slow name delays all others, so names
// go straight to the name servers, and the system is asked only about those that they do not know.
import { lookup, Resolver } from 'node:dns/promises';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { codeOf, NetError } from './failures.ts';

const KEPT_MS = 5 * 60_000;
/** Shorter than the wait before a second try, which must ask again. */
const FAILURE_KEPT_MS = 500;
const WAIT_FOR_IPV6_MS = 50;
const SYSTEM_WAIT_MS = 3000;

function hostsFileNames(): Set<string> {
  const path = process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts` : '/etc/hosts';
  try {
    return new Set(readFileSync(path, 'latin1').toLowerCase().replace(/#.*/g, '').split(/\s+/));
  } catch {
    return new Set();
  }
}

function failure(hostname: string, code: string): NetError {
  if (code === 'ENOTFOUND' || code === 'EBADNAME') return new NetError('no-such-host', `There is no host named ${hostname}.`);
  if (code === 'ECONNREFUSED') return new NetError('local-failure', "The checker's name server cannot be reached.");
  return new NetError('dns-failure', code === 'ENODATA' ? `${hostname} has no address.` : `The lookup of ${hostname} failed.`);
}

/** Resolves to the promise's value, or to `otherwise` if that takes too long. */
function within<T>(ms: number, promise: Promise<T>, otherwise: T): Promise<T> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, otherwise);
    promise.then(resolve).finally(() => clearTimeout(timer));
  });
}

/** Addresses, or the code of the error. */
type Lookup = string[] | string;

const askSystem = (hostname: string): Promise<Lookup> =>
  lookup(hostname, { all: true }).then((found) => found.map(({ address }) => address), codeOf);

export class DnsResolver {
  /** Whether a name server has given any address yet. */
  hasResolved = false;
  readonly #servers: readonly string[] | undefined;
  readonly #known = new Map<string, { addresses: Promise<string[]>; until: number }>();
  #resolver: Resolver | undefined;
  /** A firewall may let only the system's own resolver out. */
  #serversUnreachable = false;
  #localNames: Set<string> | undefined;

  /** With `servers`, only those are asked. */
  constructor(servers?: readonly string[]) {
    this.#servers = servers;
  }

  /** IPv4 first. Rejects with a NetError. */
  resolve(hostname: string): Promise<string[]> {
    if (isIP(hostname)) return Promise.resolve([hostname]);
    // Browsers never ask about these.
    if (/(?:^|\.)localhost\.?$/.test(hostname)) return Promise.resolve(['127.0.0.1', '::1']);
    const known = this.#known.get(hostname);
    if (known && known.until > performance.now()) return known.addresses;
    const entry = { addresses: this.#find(hostname), until: performance.now() + KEPT_MS };
    entry.addresses.catch(() => {
      entry.until = performance.now() + FAILURE_KEPT_MS;
    });
    this.#known.set(hostname, entry);
    return entry.addresses;
  }

  close(): void {
    this.#resolver?.cancel();
  }

  async #find(hostname: string): Promise<string[]> {
    this.#localNames ??= hostsFileNames();
    const isLocal = this.#localNames.has(hostname) || hostname.endsWith('.local');
    const systemOnly = !this.#servers && (isLocal || this.#serversUnreachable);
    let found = await (systemOnly ? askSystem(hostname) : this.#askServers(hostname));
    const timedOut = found === 'ETIMEOUT';
    if (!systemOnly && !this.#servers && typeof found === 'string' && found !== 'ECANCELLED' && !(timedOut && this.hasResolved)) {
      // A VPN or a search domain may know the name.
      const second = await within(SYSTEM_WAIT_MS, askSystem(hostname), found);
      if (typeof second !== 'string') {
        found = second;
        this.#serversUnreachable ||= timedOut;
      }
    }
    if (typeof found === 'string') throw failure(hostname, found);
    return found.sort((a, b) => isIP(a) - isIP(b));
  }

  async #askServers(hostname: string): Promise<Lookup> {
    if (!this.#resolver) {
      this.#resolver = new Resolver({ timeout: 1500, tries: 2 });
      if (this.#servers) this.#resolver.setServers(this.#servers);
    }
    const pending = this.#resolver.resolve6(hostname).catch(codeOf);
    const four = await this.#resolver.resolve4(hostname).catch(codeOf);
    const six = await (typeof four === 'string' ? pending : within<Lookup>(WAIT_FOR_IPV6_MS, pending, []));
    const addresses = [four, six].flatMap((found) => (typeof found === 'string' ? [] : found));
    this.hasResolved ||= addresses.length > 0;
    return addresses.length ? addresses : four;
  }
}
