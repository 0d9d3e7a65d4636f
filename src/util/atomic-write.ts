// Replaces a file in one step, so that a reader or a crash sees the old content or the new, and never a part.
import { constants, type Stats } from 'node:fs';
import { access, open, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';

/** A whole text, whole bytes, or a text in chunks. */
export type Content = string | Uint8Array | Iterable<string>;

function undefinedIfMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

/** Where a path's symbolic links end, whether or not a file is there yet. */
export async function realTarget(path: string): Promise<string> {
  const real = await realpath(path).catch(undefinedIfMissing);
  if (real) return real;
  const folder = await realpath(dirname(path));
  const link = await readlink(path).catch(undefinedIfMissing);
  return link ? realTarget(resolve(folder, link)) : join(folder, basename(path));
}

/** A device or a pipe, such as /dev/null, is written to and never replaced. */
const isStream = (stats: Stats | undefined): boolean => stats !== undefined && !stats.isFile() && !stats.isDirectory();

/** Throws the error that `writeAtomically` would, as far as that can be told without touching the file. */
export async function assertWritable(path: string): Promise<void> {
  const old = await stat(path).catch(undefinedIfMissing);
  if (old?.isDirectory() || /[\\/]$/.test(path)) throw Object.assign(new Error(`${path} is a folder`), { code: 'EISDIR' });
  if (old) await access(path, constants.W_OK);
  if (isStream(old)) return;
  // Permissions alone say nothing of a read-only or special file system.
  const probe = temporaryBeside(await realTarget(path));
  await writeFile(probe, '', { flag: 'wx' });
  await rm(probe);
}

const temporaryBeside = (path: string): string =>
  join(dirname(path), `.linkproof-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);

/** Follows symbolic links, and keeps the file's mode and, where allowed, its owner. */
export async function writeAtomically(path: string, content: Content): Promise<void> {
  const old = await stat(path).catch(undefinedIfMissing);
  if (isStream(old)) return writeFile(path, content);
  if (old) await access(path, constants.W_OK);
  const target = await realTarget(path);
  const temporary = temporaryBeside(target);
  const file = await open(temporary, 'wx', old ? 0o600 : 0o666);
  try {
    await writeFile(file, content);
    if (old) {
      // Only root may give a file away, and some file systems have no owners.
      await file.chown(old.uid, old.gid).catch(() => {});
      await file.chmod(old.mode);
    }
    await file.sync();
    await file.close();
    await rename(temporary, target);
  } catch (error) {
    await file.close();
    await rm(temporary, { force: true });
    throw error;
  }
}
