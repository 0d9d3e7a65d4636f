import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { describeFileError } from './file-errors.ts';
import { UsageError } from './usage-error.ts';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A file's text, in UTF-8 or the encoding that its byte order mark names. `what` names it in errors. */
export async function readText(path: string, what: string, mostMegabytes: number): Promise<string> {
  try {
    if ((await stat(path)).size > mostMegabytes * 1e6) throw new Error(`it is larger than ${mostMegabytes} MB`);
    return legacyHookDecode(await readFile(path));
  } catch (error) {
    throw new UsageError(`Cannot read ${what} ${path}: ${describeFileError(error)}.`);
  }
}
