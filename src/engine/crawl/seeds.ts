// Normalises the URLs that the user typed.
import { unescape as percentDecode } from 'node:querystring';
import type { Settings } from '../../model/settings/schema.ts';
import { toSeedUrl, toStartUrl } from '../../model/settings/start-url.ts';
import { UsageError } from '../../util/usage-error.ts';

export interface Seeds {
  starts: readonly string[];
  pages: readonly string[];
  /** False turns the search for them off. */
  sitemaps: readonly string[] | false;
}

/** Also gives the user:password that each origin's start URL was typed with, which is taken out of the URL. */
export function seedsOf(targets: readonly string[], settings: Settings): Seeds & { signIns: Map<string, string> } {
  const signIns = new Map<string, string>();
  const exact = targets.map((target) => {
    const url = toStartUrl(target);
    if (url.username || url.password) signIns.set(url.origin, percentDecode(`${url.username}:${url.password}`));
    return Object.assign(url, { username: '', password: '' }).href;
  });
  const [first] = exact;
  if (!first) throw new UsageError('Give a URL to check.');
  const resolved = (typed: readonly string[] = []): string[] => typed.map((each) => toSeedUrl(each, first));
  return {
    starts: [...new Set(exact)],
    pages: resolved(settings.page),
    sitemaps: settings.sitemap !== false && resolved(settings.sitemap),
    signIns,
  };
}
