// Which file answers for an address.

import { isHtml, isMarkdown } from '../../util/file-names.ts';
import type { Disk, DiskEntry, Root } from './disk.ts';
import { segmentsTo } from './disk.ts';

/** `site` is served as a static host does, `repository` as GitHub shows it, and `source` as a site generator builds it. */
export type ServingStyle = 'site' | 'repository' | 'source';

/** The decoded segments of a URL's path. An empty last one stands for a trailing slash. */
type Names = readonly string[];

const INDEXES = ['index.html', 'index.htm'];
const SOURCE_INDEXES = ['index.md', 'index.mdx', 'README.md', 'README.mdx', '_index.md'];
/** Generators copy the files in these folders to the site's root. */
const STATIC_FOLDERS = ['public', 'static'];

/** The files that could answer, the likeliest first. */
function candidates(names: Names, style: ServingStyle): Names[] {
  const plain = names.filter(Boolean);
  if (style === 'repository') return [plain];
  const name = names.at(-1);
  const beside = (stem: string, endings: string[]): Names[] => endings.map((ending) => [...plain.slice(0, -1), stem + ending]);
  const inside = (indexes: string[]): Names[] => indexes.map((index) => [...plain, index]);
  const served = [...(name ? beside(name, ['', '.html']) : []), ...inside(INDEXES)];
  if (style === 'site') return served;
  const stem = plain.at(-1)?.replace(/\.html$/, '');
  return [
    ...served,
    ...(stem ? beside(stem, ['.md', '.mdx']) : []),
    ...inside(SOURCE_INDEXES),
    ...STATIC_FOLDERS.map((folder) => [folder, ...plain]),
  ];
}

export function route(disk: Disk, root: Root, style: ServingStyle, names: Names, anyCase = false): DiskEntry | undefined {
  for (const candidate of candidates(names, style)) {
    const entry = disk.find(root, candidate, anyCase);
    if (entry && entry.type !== 'folder') return entry;
  }
  return style === 'site' ? undefined : disk.find(root, names.filter(Boolean), anyCase);
}

/** The same address in the letter case of the one file that it would otherwise lead to. */
export function inRealCase(disk: Disk, root: Root, style: ServingStyle, names: Names): Names | undefined {
  const entry = route(disk, root, style, names, true);
  const real = entry && segmentsTo(root.folder, entry.path);
  if (!real) return undefined;
  // An address may leave out the file's ending.
  const respelled = names.map((name, index) => {
    const start = real[index]?.normalize().slice(0, name.normalize().length) ?? '';
    return start.toLowerCase() === name.normalize().toLowerCase() ? start : name;
  });
  return route(disk, root, style, respelled) && respelled;
}

/**
 * Whether `written` is surely a mistake for `real`, its spelling on disk. That holds only where it names a file. A route, which
 * leaves out an ending or names a folder, is spelled by the generator or the host.
 */
export function isMiscasedFile(disk: Disk, root: Root, style: ServingStyle, written: Names, real: Names): boolean {
  if (disk.find(root, real)?.type !== 'file') return false;
  const name = real.at(-1) as string;
  if (style === 'site' || isMarkdown(name)) return true;
  // Generators such as Hugo publish folders and pages in lower case, and copy the other files into those folders.
  const published = isHtml(name) ? real : real.slice(0, -1);
  return !published.some((segment, index) => segment !== segment.toLowerCase() && written[index] === segment.toLowerCase());
}
