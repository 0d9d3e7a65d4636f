// When many links are missing for one cause, suggests the setting that fixes them.
import { groupBy } from '../../util/group-by.ts';
import { counted } from '../../util/plain-text.ts';
import { pathOf } from '../../util/url-parts.ts';
import type { LocalSite, Mount } from './local-site.ts';
import { route } from './routes.ts';

const DEEPEST_PREFIX = 3;
const FEWEST_LINKS = 2;

function prefixHint(site: LocalSite, mount: Mount, missing: readonly string[][]): string[] {
  const prefixOf = (names: string[]): string => {
    for (let length = 1; length < names.length && length <= DEEPEST_PREFIX; length++) {
      if (route(site.disk, mount, 'site', names.slice(length))) return names.slice(0, length).join('/');
    }
    return '';
  };
  for (const [prefix, { length }] of groupBy(missing, prefixOf)) {
    if (!prefix || length < FEWEST_LINKS || length * 2 <= missing.length || site.disk.find(mount, prefix.split('/'))) continue;
    const path = `${pathOf(mount.url)}${prefix}/`;
    return [
      `${counted(length, 'missing link')} would work if ${site.labelOf(mount.folder)} were served under ${path}. If it is, add --base-url https://your.site${path}`,
    ];
  }
  return [];
}

function sourceHint(site: LocalSite, mount: Mount, missing: readonly string[][]): string[] {
  const { length } = missing.filter((names) => route(site.disk, mount, 'source', names));
  if (length < FEWEST_LINKS) return [];
  return [
    `${counted(length, 'missing link')} would work in a site that is generated from this Markdown, though not on GitHub. For such a site, name its source folder with --root.`,
  ];
}

export function hintsFor(site: LocalSite): string[] {
  return site.mounts.flatMap((mount) => {
    const missing = [...site.targets].flatMap((target) =>
      target.type === 'missing' && target.mount === mount ? [target.names] : [],
    );
    return mount.style === 'source' ? [] : (mount.style === 'site' ? prefixHint : sourceHint)(site, mount, missing);
  });
}
