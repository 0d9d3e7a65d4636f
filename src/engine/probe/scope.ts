// Which URLs are the site's own.
import { hostnameOf, hostOf, pathOf, withoutWww } from '../../util/url-parts.ts';

export class Scope {
  readonly #hosts = new Set<string>();
  readonly #exactHost: boolean;
  readonly #within: string[];

  constructor(exactHost = false, within: readonly string[] = []) {
    this.#exactHost = exactHost;
    this.#within = within.map((path) => new URL(path.trim(), 'http://site/').pathname.replace(/\/\*?$/, ''));
  }

  add(url: string): void {
    const host = hostOf(url);
    this.#hosts.add(host);
    if (!this.#exactHost) this.#hosts.add(withoutWww(host)).add(`www.${withoutWww(host)}`);
  }

  hasHost(host: string): boolean {
    return this.#hosts.has(host);
  }

  has(url: string): boolean {
    return this.#hosts.has(hostOf(url));
  }

  /** `/docs` covers `/docs/intro`, and not `/docs-old`. */
  isWithin(url: string): boolean {
    return !this.#within.length || this.#within.some((folder) => `${pathOf(url)}/`.startsWith(`${folder}/`));
  }
}

/** Whether two URLs share a registrable domain. Two sites under github.io do not. */
export async function sameDomain(a: string, b: string): Promise<boolean> {
  const [first, second] = [hostnameOf(a), hostnameOf(b)];
  if (withoutWww(first) === withoutWww(second)) return true;
  const { getDomain } = await import('tldts');
  return (
    (getDomain(first, { allowPrivateDomains: true }) ?? first) === (getDomain(second, { allowPrivateDomains: true }) ?? second)
  );
}
