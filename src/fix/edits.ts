// From a report's suggestions to edits of the files that hold the links.

import { readFile } from 'node:fs/promises';
import { unescape as percentDecode } from 'node:querystring';
import { type Document, locator, type Reference } from '../engine/extract/document.ts';
import { namedPart } from '../engine/extract/fragments.ts';
import type { Place, Report, Suggestion } from '../model/report.ts';
import { documentOf, readDocument } from '../sources/files/read.ts';
import { writeAtomically } from '../util/atomic-write.ts';
import { isPage, isStylesheet } from '../util/file-names.ts';
import { groupBy } from '../util/group-by.ts';
import { asStep, respelled } from './respell.ts';
import { positionsOf, type Splice, smallest, splicedBytes, splicedText } from './splice.ts';

/** A suggestion, at one of the places that it is for. */
export interface Wish {
  from: string;
  place: Place;
  suggestion: Suggestion;
}

export interface Edit extends Splice, Wish {
  /** Which of the file's references it changes, and what that must then hold. */
  index: number;
  wanted: string;
}

export interface Draft {
  path: string;
  bytes: Buffer;
  document: Document;
  /** In the file's order. */
  edits: Edit[];
  /** Those that no edit could be found for. */
  unmet: Wish[];
}

/** By file. A sitemap is generated, so it is left to its generator. */
export function wishesOf(report: Report): Map<string, Wish[]> {
  const wishes = report.links.flatMap(({ url, foundOn = [], suggestions = [] }) => {
    const byFragment = groupBy(suggestions, ({ fragment }) => fragment);
    return foundOn.flatMap((place) =>
      [...new Set([undefined, place.missingFragment])]
        .flatMap((fragment) => byFragment.get(fragment) ?? [])
        .map((suggestion) => ({ from: url, place, suggestion })),
    );
  });
  const local = wishes.filter(({ place: { page } }) => !/^https?:\/\//.test(page) && (isPage(page) || isStylesheet(page)));
  return new Map([...groupBy(local, ({ place }) => place.page)].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function editOf(document: Document, index: number, wish: Wish): Edit | undefined {
  const { source, encoding, base } = document;
  const { url: meant, offset, element } = document.references[index] as Reference;
  // In Markdown, a bare www.example.com is a link to http://.
  const url = /^www\./i.test(source.slice(offset, offset + 4)) ? meant.replace(/^http:\/\//, '') : meant;
  const positions = positionsOf(source, offset, url);
  const [, space = '', address = '', fragment = ''] = /^(\s*)([^#]*)#?(.*)$/s.exec(url.trimEnd()) ?? [];
  const { from, place, suggestion } = wish;
  const unicode = encoding.startsWith('utf-');

  let [old, start, wanted] = [address, space.length, undefined as string | undefined];
  if (suggestion.fragment === undefined) {
    wanted = respelled({ address, page: base === undefined ? place.page : undefined, unicode }, from, suggestion);
  } else if (percentDecode(namedPart(fragment)) === percentDecode(suggestion.fragment)) {
    [old, start] = [namedPart(fragment), start + address.length + 1];
    wanted = asStep(suggestion.url.slice(from.length + 1), old, unicode);
  }
  if (!positions || wanted === undefined || wanted === old) return undefined;
  const splice = smallest(old, wanted, positions.slice(start));
  return { ...wish, ...splice, text: element < 0 ? splice.text : splice.text.replaceAll('&', '&amp;'), index, wanted };
}

export async function draftOf(path: string, wishes: readonly Wish[]): Promise<Draft> {
  const { bytes, cut, document } = await readDocument(path);
  if (cut) throw new Error('it is too large to be read whole');
  const locate = locator(document.source);
  const keyOf = ({ line, column }: Pick<Place, 'line' | 'column'>): string => `${line}:${column}`;
  const indexes = new Map(document.references.map(({ offset }, index) => [keyOf(locate(offset)), index]));
  const draft: Draft = { path, bytes, document, edits: [], unmet: [] };
  for (const wish of wishes) {
    const index = indexes.get(keyOf(wish.place));
    const edit = index === undefined ? undefined : editOf(document, index, wish);
    if (edit) draft.edits.push(edit);
    else draft.unmet.push(wish);
  }
  draft.edits.sort((a, b) => a.start - b.start);
  return draft;
}

/** The file with these edits. Throws unless it reads back as the same text and the same links, but for them. */
export async function edited({ path, bytes, document }: Draft, edits: readonly Edit[]): Promise<Buffer> {
  const result = splicedBytes(bytes, document.encoding, edits);
  const { source, references } = await documentOf(path, result);
  const changes = groupBy(edits, ({ index }) => index);
  const isRight = ({ url }: Reference, index: number): boolean =>
    changes.get(index)?.every(({ wanted }) => url.includes(wanted)) ?? url === document.references[index]?.url;
  if (
    source !== splicedText(document.source, edits) ||
    references.length !== document.references.length ||
    !references.every(isRight)
  ) {
    throw new Error('the change would alter more than its links');
  }
  return result;
}

export async function save({ path, bytes }: Draft, result: Buffer): Promise<void> {
  if (!bytes.equals(await readFile(path))) throw new Error('it was changed meanwhile');
  await writeAtomically(path, result);
}
