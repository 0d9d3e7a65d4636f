import { maskSecrets } from '../engine/verdict/secrets.ts';
import type { Report } from '../model/report.ts';

/** Makes the address of a link or a page relative to the site's root, so that it is the same wherever the site is served. */
export type ToRelative = (address: string) => string;

const ORIGIN = /^https?:\/\/(?:www\.)?([^/]*)/;

export function siteRelative({ site }: Pick<Report, 'site'>): ToRelative {
  const hosts = [...new Set(site.flatMap((start) => ORIGIN.exec(start)?.[1] ?? []))];
  // Several sites or folders keep their names, since their order on the command line means nothing.
  const host = hosts.length === 1 ? hosts[0] : undefined;
  const folder = site.length === 1 && !hosts.length ? `${site[0]?.replace(/\/$/, '')}/` : undefined;
  return (stored) => {
    // A baseline may hold a token that reports now mask.
    const address = maskSecrets(stored);
    const origin = ORIGIN.exec(address);
    if (origin) return origin[1] === host ? address.slice(origin[0].length) : address;
    return folder && address.startsWith(folder) ? address.slice(folder.length - 1) : address;
  };
}
