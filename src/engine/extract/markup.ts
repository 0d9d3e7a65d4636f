// HTML as it is scanned. A page in UTF-8 is scanned as bytes, since decoding it would take longer than scanning it, and only
// the pieces that are kept are decoded.

export interface Markup {
  source: string;
  /** Each character of `source` is one byte of valid UTF-8, and offsets count bytes. */
  isBytes?: boolean;
  /** How many characters stand before each block of bytes, as far as that has been asked. */
  charactersBefore?: number[];
}

const NOT_ASCII = /[\x80-\xff]/;
const BLOCK = 1024;

/** How much of a source holds at least this many characters. */
export const spanFor = (characters: number, isBytes: boolean): number => (isBytes ? 3 * characters : characters);

/** The text of a piece that was cut from a source. */
export const decodePiece = (piece: string, isBytes: boolean | undefined): string =>
  isBytes && NOT_ASCII.test(piece) ? Buffer.from(piece, 'latin1').toString() : piece;

/** In UTF-16 code units: a continuation byte adds none, and a character of four bytes adds two. */
function countCharacters(bytes: string, from: number, to: number): number {
  let count = to - from;
  for (let at = from; at < to; at++) {
    const byte = bytes.charCodeAt(at);
    if (byte >= 0x80) count += byte < 0xc0 ? -1 : byte >= 0xf0 ? 1 : 0;
  }
  return count;
}

function charactersUpTo(markup: Markup, offset: number): number {
  markup.charactersBefore ??= [0];
  const { source, charactersBefore: before } = markup;
  const block = Math.floor(offset / BLOCK);
  for (let known = before.length; known <= block; known++)
    before.push((before[known - 1] as number) + countCharacters(source, (known - 1) * BLOCK, known * BLOCK));
  return (before[block] as number) + countCharacters(source, block * BLOCK, offset);
}

/** How many characters stand between two offsets. A page that is one long line costs one pass, however often it is asked. */
export function charactersBetween(markup: Markup, from: number, to: number): number {
  if (!markup.isBytes) return to - from;
  return to - from > 4 * BLOCK
    ? charactersUpTo(markup, to) - charactersUpTo(markup, from)
    : countCharacters(markup.source, from, to);
}

/** For references that were found in `text`, which was decoded from the bytes at `start`. They come in rising order. */
export function toByteOffsets(references: readonly { offset: number }[], text: string, start: number): void {
  let [read, bytes] = [0, 0];
  for (const reference of references) {
    bytes += Buffer.byteLength(text.slice(read, reference.offset - start));
    read = reference.offset - start;
    reference.offset = start + bytes;
  }
}
