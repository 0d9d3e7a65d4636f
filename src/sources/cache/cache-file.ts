// The cache on disk. It can always be rebuilt, so a damaged file is treated as empty.
import { mkdir, readFile, rmdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as z from 'zod/mini';
import { decode } from '../../engine/extract/decode.ts';
import { assertWritable, realTarget, writeAtomically } from '../../util/atomic-write.ts';
import { describeFileError } from '../../util/file-errors.ts';
import { isPage } from '../../util/file-names.ts';
import { isRecord } from '../../util/read-text.ts';
import { UsageError } from '../../util/usage-error.ts';

const VERSION = 1;
const MOST_BYTES = 200e6;
/** A lock this old was left by a run that was killed. */
const STALE_LOCK_MS = 30_000;
const LOCK_POLL_MS = 20;

const webUrl = z.string().check(z.refine((url) => /^https?:\/\/[^/]+\//.test(url) && URL.canParse(url)));
const ENTRY = z.object({
  /** When it was seen to work, in milliseconds since 1970. */
  at: z.number(),
  status: z.int(),
  method: z.enum(['GET', 'HEAD']),
  redirects: z.array(z.object({ url: webUrl, status: z.int(), to: webUrl })),
  isPage: z.optional(z.boolean()),
  asksPassword: z.optional(z.boolean()),
  dropsFragment: z.optional(z.boolean()),
  /** Absent when they were not looked for, and null when they cannot be known. */
  anchors: z.optional(z.nullable(z.array(z.string()))),
});

export type CacheEntry = z.infer<typeof ENTRY>;
export type CacheEntries = Map<string, CacheEntry>;

async function contentOf(path: string): Promise<unknown> {
  try {
    const stats = await stat(path);
    return stats.isFile() && stats.size <= MOST_BYTES ? JSON.parse(decode(await readFile(path)).source) : undefined;
  } catch {
    return undefined;
  }
}

function entriesIn(content: unknown): CacheEntries {
  const entries: CacheEntries = new Map();
  if (!isRecord(content) || content.linkproofCache !== VERSION || !isRecord(content.links)) return entries;
  for (const [key, value] of Object.entries(content.links)) {
    const { data } = ENTRY.safeParse(value);
    if (data) entries.set(key, data);
  }
  return entries;
}

/** Refuses, before any request, a file that cannot be written or is clearly not a cache. */
export async function openCache(path: string): Promise<CacheEntries> {
  const content = await contentOf(path);
  if (isPage(path) || (isRecord(content) && Object.keys(content).length > 0 && !('linkproofCache' in content))) {
    throw new UsageError(`${path} is not a Linkproof cache, and --cache would overwrite it.`);
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    await assertWritable(path);
  } catch (error) {
    throw new UsageError(`Cannot write the cache ${path}: ${describeFileError(error)}.`);
  }
  return entriesIn(content);
}

/**
 * Takes the lock, which is a folder beside the cache, and resolves to the function that releases it. proper-lockfile is not
 * used: loading it installs signal handlers that kill a library caller's process during its own `once('SIGTERM')` shutdown.
 */
async function lock(path: string): Promise<() => Promise<void>> {
  const folder = `${await realTarget(path)}.lock`;
  const unlock = (): Promise<void> => rmdir(folder).catch(() => {});
  for (const deadline = Date.now() + 2 * STALE_LOCK_MS; Date.now() < deadline; await setTimeout(LOCK_POLL_MS)) {
    try {
      await mkdir(folder);
      return unlock;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const held = await stat(folder).catch(() => undefined);
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_LOCK_MS) await unlock();
  }
  throw new Error(`it is locked by ${folder}`);
}

/** `change` gets what the file holds now, since another run may have written it meanwhile. */
export async function updateCache(path: string, change: (entries: CacheEntries) => void): Promise<void> {
  // Nothing is kept in a device such as /dev/null, and no lock can be made beside it.
  if ((await stat(path).catch(() => undefined))?.isCharacterDevice()) return;
  const unlock = await lock(path);
  try {
    const entries = entriesIn(await contentOf(path));
    change(entries);
    await writeAtomically(path, `${JSON.stringify({ linkproofCache: VERSION, links: Object.fromEntries(entries) })}\n`);
  } finally {
    await unlock();
  }
}
