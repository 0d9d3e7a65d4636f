// Edits a file's bytes at positions in its decoded text, so that every other byte stays as it is.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { decodeHTML } from 'entities/decode';

/** Offsets are in the decoded text. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

const ENTITY = /&#?\w{1,32};/y;

/** Where each character of `url` stands in the source, and where it ends. Entities and escapes make it longer there. */
export function positionsOf(source: string, offset: number, url: string): number[] | undefined {
  const positions: number[] = [];
  let at = offset;
  while (positions.length < url.length) {
    ENTITY.lastIndex = at;
    const entity = ENTITY.exec(source)?.[0];
    const isEntity = entity !== undefined && !url.startsWith(entity, positions.length);
    const isEscape = source[at] === '\\' && url[positions.length] !== '\\';
    const raw = isEntity ? entity : source.slice(at, at + (isEscape ? 2 : 1));
    const meant = isEntity ? decodeHTML(raw) : raw.slice(-1);
    if (!meant || !url.startsWith(meant, positions.length)) return undefined;
    for (let i = 0; i < meant.length; i++) positions.push(at);
    at += raw.length;
  }
  return [...positions, at];
}

/** The smallest edit that turns `old`, whose characters are at `positions`, into `wanted`. */
export function minimalSplice(old: string, wanted: string, positions: readonly number[]): Splice {
  const [before, after] = [[...old], [...wanted]];
  let head = 0;
  while (head < before.length && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < Math.min(before.length, after.length) && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const at = (index: number): number => positions[before.slice(0, index).join('').length] as number;
  return { start: at(head), end: at(before.length - tail), text: after.slice(head, after.length - tail).join('') };
}

/** `splices` are sorted, and do not overlap. */
export function splicedText(source: string, splices: readonly Splice[], from = 0, to = source.length): string {
  const pieces = splices.map(({ start, text }, index) => source.slice(splices[index - 1]?.end ?? from, start) + text);
  return pieces.join('') + source.slice(splices.at(-1)?.end ?? from, to);
}

/** In an encoding that is not Unicode, the new text must be ASCII. */
export function splicedBytes(bytes: Buffer, encoding: string, splices: readonly Splice[]): Buffer {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  let byte = getBOMEncoding(bytes) ? (encoding === 'utf-8' ? 3 : 2) : 0;
  let decoded = 0;
  const byteAt = (offset: number): number => {
    while (decoded < offset && byte < bytes.length) {
      // No byte yields more than two units, and the decoder may hold three back.
      const step = Math.max(1, ((offset - decoded) >> 1) - 4);
      decoded += decoder.decode(bytes.subarray(byte, byte + step), { stream: true }).length;
      byte += step;
    }
    return byte;
  };
  const encode = (text: string): Buffer => {
    const encoded = Buffer.from(text, encoding.startsWith('utf-16') ? 'utf16le' : 'utf8');
    return encoding === 'utf-16be' ? encoded.swap16() : encoded;
  };
  const pieces: Buffer[] = [];
  let kept = 0;
  for (const { start, end, text } of splices) {
    pieces.push(bytes.subarray(kept, byteAt(start)), encode(text));
    kept = byteAt(end);
  }
  return Buffer.concat([...pieces, bytes.subarray(kept)]);
}
