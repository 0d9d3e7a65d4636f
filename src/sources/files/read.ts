// A local file as a document.
import { closeSync, constants, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { type Context, createContext, runInContext } from 'node:vm';
import { readStylesheet } from '../../engine/extract/css.ts';
import { type Decoded, decode, markupOf } from '../../engine/extract/decode.ts';
import type { Document } from '../../engine/extract/document.ts';
import { Page } from '../../engine/extract/html.ts';
import { REFRESH_HOP_SECONDS } from '../../engine/extract/refresh.ts';
import { MAX_PAGE_BYTES } from '../../model/limits.ts';
import type { Syntax } from '../../sites/generators/syntax.ts';
import { isHtml, isMarkdown, isMdx, isStylesheet } from '../../util/file-names.ts';
import { readOtherFormat } from './other-formats.ts';

const MAX_MARKDOWN_BYTES = 4 * 1024 * 1024;
/** Thousands of nested lists take the parser minutes. */
const secondsFor = (characters: number): number => 10 + Math.floor(characters / 100_000);
/** A smaller file cannot take long, and a time limit costs a thread. */
const TIME_LIMITED_FROM = 16 * 1024;
/** Each `import()` would resolve the module's path again. */
let markdownReader: Promise<typeof import('../../engine/extract/markdown.ts')> | undefined;
let timedContext: Context | undefined;

/** The first `most` bytes of a file. */
export function firstBytesOf(path: string, most: number): { bytes: Buffer; cut: boolean } {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    if (fstatSync(file).size <= most) return { bytes: readFileSync(file), cut: false };
    const start = Buffer.allocUnsafe(most);
    return { bytes: start.subarray(0, readSync(file, start)), cut: true };
  } finally {
    closeSync(file);
  }
}

/** Synchronous reads are much faster for small files. Yielding first lets requests and Ctrl-C be handled. */
export async function readFirstBytes(path: string, most: number): Promise<{ bytes: Buffer; cut: boolean }> {
  await setImmediate();
  return firstBytesOf(path, most);
}

/** A page or a stylesheet, up to the size limit. */
export const readPageBytes = (path: string): Promise<{ bytes: Buffer; cut: boolean }> =>
  readFirstBytes(path, isMarkdown(path) ? MAX_MARKDOWN_BYTES : MAX_PAGE_BYTES);

/** For a check. The offsets of an HTML page may count bytes, which is of no use for editing it. */
export async function readDocument(path: string): Promise<{ cut: boolean; document: Document }> {
  const { bytes, cut } = await readPageBytes(path);
  const page = isHtml(path) ? new Page(markupOf(bytes)) : undefined;
  return { cut, document: page && !redirectOf(page) ? page : await documentOf(path, bytes) };
}

const redirectOf = ({ refresh }: Page): string | undefined =>
  refresh && refresh.seconds <= REFRESH_HOP_SECONDS ? refresh.url : undefined;

/** A page that redirects with a meta refresh. Its target counts as a link, and its own anchors are not checked. */
function asRedirectPage(page: Page, url: string): Document {
  const refresh = /http-equiv\s*=\s*["']?refresh/i.exec(page.source)?.index ?? 0;
  const tag = Math.max(0, page.source.lastIndexOf('<', refresh));
  const offset = Math.max(tag, page.source.indexOf(url, tag));
  const references = [...page.references, { url, kind: 'link' as const, offset, element: -1 }].sort(
    (a, b) => a.offset - b.offset,
  );
  const { type, source, encoding, base } = page;
  return { type, source, encoding, base, references, textOf: (reference) => page.textOf(reference) };
}

async function markdownOf(text: Decoded, mdx: boolean, syntax: Syntax | undefined): Promise<Document> {
  markdownReader ??= import('../../engine/extract/markdown.ts');
  const { anchorsOnGitHub, GITHUB, MDX, readMarkdown } = await markdownReader;
  const read = (): Document => {
    if (syntax) return readMarkdown(text, syntax);
    const document = readMarkdown(text, mdx ? MDX : GITHUB);
    return { ...document, anchors: anchorsOnGitHub(document) };
  };
  if (text.source.length < TIME_LIMITED_FROM) return read();
  const seconds = secondsFor(text.source.length);
  try {
    timedContext ??= createContext();
    return runInContext('read()', Object.assign(timedContext, { read }), { timeout: seconds * 1000 });
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw timedOut ? new Error(`its Markdown was not parsed within ${seconds} s`) : error;
  }
}

/** Parses a file by its name, or as Markdown in a generator's syntax. */
export async function documentOf(path: string, bytes: Uint8Array, syntax?: Syntax): Promise<Document> {
  const text = decode(bytes, '', isHtml(path));
  if (syntax || isMarkdown(path)) return markdownOf(text, isMdx(path), syntax);
  if (isStylesheet(path)) return readStylesheet(text);
  if (!isHtml(path)) return readOtherFormat(path, text);
  const page = new Page(text);
  const target = redirectOf(page);
  return target ? asRedirectPage(page, target) : page;
}
