// Each name is looked up in its folder's listing before it is opened. So letter case counts on every system, and no
// spelling of a path can leave the root.

import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { describeFileError } from '../../util/file-errors.ts';
import { groupBy } from '../../util/group-by.ts';

/** No file outside this folder is read. */
export interface Root {
  folder: string;
  /** With its symbolic links followed. */
  real: string;
}

export type DiskEntry =
  { type: 'file' | 'folder' | 'outside'; path: string } | { type: 'unreadable'; path: string; cause: string };

export const rootAt = (folder: string): Root => ({ folder, real: realpathSync(folder) });

/** The path segments from `folder` down to `path`, if it lies there. Both are absolute and normalized. */
export function segmentsTo(folder: string, path: string): string[] | undefined {
  const relativePath = path.startsWith(folder + sep) ? path.slice(folder.length + 1) : relative(folder, path);
  const segments = relativePath ? relativePath.split(sep) : [];
  return segments[0] === '..' || isAbsolute(relativePath) ? undefined : segments;
}

const caseFolded = (name: string): string => name.normalize().toLowerCase();

class Listing {
  readonly entries: Map<string, Dirent>;
  #byFoldedName: Map<string, Dirent[]> | undefined;

  constructor(folder: string) {
    this.entries = new Map(readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, entry]));
  }

  /** Compares normalized names, because macOS may store an accent apart from its letter. */
  find(name: string, anyCase: boolean): Dirent | undefined {
    const exact = this.entries.get(name);
    if (exact) return exact;
    this.#byFoldedName ??= groupBy(this.entries.values(), (entry) => caseFolded(entry.name));
    const alike = this.#byFoldedName.get(caseFolded(name)) ?? [];
    const same = alike.find((entry) => entry.name.normalize() === name.normalize());
    return same ?? (anyCase && alike.length === 1 ? alike[0] : undefined);
  }
}

export class Disk {
  readonly #listings = new Map<string, Listing>();

  /** Throws when the folder cannot be read. */
  list(folder: string): Listing {
    const listing = this.#listings.get(folder) ?? new Listing(folder);
    this.#listings.set(folder, listing);
    return listing;
  }

  /** Every file in the folders that have been listed. */
  *seen(): Iterable<string> {
    for (const [folder, { entries }] of this.#listings)
      for (const [name, entry] of entries) if (entry.isFile()) yield join(folder, name);
  }

  find(root: Root, names: readonly string[], anyCase = false): DiskEntry | undefined {
    let found: DiskEntry | undefined = { type: 'folder', path: root.folder };
    for (const name of names) {
      if (found?.type !== 'folder')
        return found?.type === 'file' ? undefined : found && { ...found, path: join(root.folder, ...names) };
      const folder: string = found.path;
      try {
        const entry = this.list(folder).find(name, anyCase);
        found = entry && entryAt(root, join(folder, entry.name), entry);
      } catch (error) {
        found = { type: 'unreadable', path: join(folder, name), cause: describeFileError(error) };
      }
    }
    return found;
  }
}

/** Undefined for what no visitor could be served: a pipe, a device, or a symbolic link to nothing. */
function entryAt(root: Root, path: string, entry: Dirent): DiskEntry | undefined {
  try {
    if (entry.isSymbolicLink() && !segmentsTo(root.real, realpathSync(path))) return { type: 'outside', path };
    const stats = entry.isSymbolicLink() ? statSync(path) : entry;
    return stats.isFile() ? { type: 'file', path } : stats.isDirectory() ? { type: 'folder', path } : undefined;
  } catch {
    return undefined;
  }
}
