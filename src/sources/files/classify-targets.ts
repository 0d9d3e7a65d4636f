// Tells local paths from URLs.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { isPage } from '../../util/file-names.ts';
import { UsageError } from '../../util/usage-error.ts';

/** No host is meant by `dist`, `docs/intro`, `./site` or `READM.md`. */
function looksLikePath(text: string): boolean {
  const [first = '', ...rest] = text.split(/[\\/]/);
  if (/^(?:[./~\\]|[a-z]:[\\/](?!\/))/i.test(text) && !text.startsWith('//')) return true;
  if (/[:@?#]|^(?:localhost|https?|)$/i.test(first)) return false;
  return !first.includes('.') || (rest.length ? existsSync(first) : isPage(first));
}

/** A path that exists wins over a bare host. */
export function classifyTargets(targets: readonly string[]): { paths: string[]; urls: string[] } {
  const classified = { paths: [] as string[], urls: [] as string[] };
  for (const typed of targets) {
    const text = /^file:\/\/\//i.test(typed) ? fileURLToPath(typed) : typed;
    const path = /^https?:\/\//i.test(text) ? undefined : [text, text.trim()].find(existsSync);
    if (path) classified.paths.push(path);
    else if (!looksLikePath(text.trim())) classified.urls.push(typed);
    else throw new UsageError(`There is no file or folder ${text}. If it is a web address, start it with https://.`);
  }
  return classified;
}
