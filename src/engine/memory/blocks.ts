// Cuts a page's references into blocks that do not depend on where they stand, so that a menu is equal on every page. Pure.
import type { Kind } from '../../model/vocabulary.ts';
import { stableHashOf } from '../../util/hash.ts';
import { columnOf, type PlacedReference, textBeforeOf, textOf } from '../extract/facts.ts';

type Traits = Partial<PlacedReference>;

/**
 * A reference: its URL, its text, the lines since the one before, its column, which counts from the one before on the same
 * line, and the words before it, or 0 if those are that one's text. Its other fields follow only where they differ from that one's.
 */
export type Row = [url: string, text: string, lines: number, column: number, textBefore: string | 0, traits?: Traits];

export interface Block {
  /** Of its first reference. */
  line: number;
  column: number;
  textBefore: string;
  rows: Row[];
}

/** A block ends where a URL's hash says so, and so at the same references whatever comes before them. */
const AVERAGE_ROWS = 24;
const MOST_ROWS = 200;

/** These are in the row, or point into a source that is not kept. */
const NOT_TRAITS = new Set(['url', 'text', 'textBefore', 'markup', 'line', 'column', 'offset', 'element']);

function traitsOf(reference: PlacedReference): Traits {
  return Object.fromEntries(Object.entries(reference).filter(([key, value]) => value !== undefined && !NOT_TRAITS.has(key)));
}

function hasTraitsOf(one: PlacedReference, other: PlacedReference): boolean {
  for (const key in one) if (one[key as keyof Traits] !== other[key as keyof Traits] && !NOT_TRAITS.has(key)) return false;
  return true;
}

export function toBlocks(references: readonly PlacedReference[]): Block[] {
  const blocks: Block[] = [];
  let rows: Row[] = [];
  let before: PlacedReference | undefined;
  let columnBefore = 0;
  for (const reference of references) {
    const { url, line } = reference;
    const column = columnOf(reference);
    const textBefore = textBeforeOf(reference);
    if (!before || before.region !== reference.region || rows.length === MOST_ROWS || stableHashOf(url) % AVERAGE_ROWS === 0) {
      rows = [[url, textOf(reference), 0, 0, '', traitsOf(reference)]];
      blocks.push({ line, column, textBefore, rows });
    } else {
      const columns = line === before.line ? column - columnBefore : column;
      const row: Row = [url, textOf(reference), line - before.line, columns, textBefore === rows.at(-1)?.[1] ? 0 : textBefore];
      if (!hasTraitsOf(before, reference) || !hasTraitsOf(reference, before)) row.push(traitsOf(reference));
      rows.push(row);
    }
    before = reference;
    columnBefore = column;
  }
  return blocks;
}

export function fromBlocks(blocks: readonly Block[]): PlacedReference[] {
  const references: PlacedReference[] = [];
  for (let { line, column, textBefore, rows } of blocks) {
    let traits: Traits = {};
    let hasRareTraits = false;
    for (const row of rows) {
      if (row !== rows[0] && row[4] !== 0) textBefore = row[4];
      line += row[2];
      column = row[2] ? row[3] : column + row[3];
      if (row[5]) {
        traits = row[5];
        hasRareTraits = Object.keys(traits).length > (traits.region ? 2 : 1);
      }
      // Nearly all references then have one shape, which keeps the crawl's code fast.
      const reference = {
        url: row[0],
        kind: traits.kind as Kind,
        offset: 0,
        element: -1,
        line,
        column,
        text: row[1],
        textBefore,
        region: traits.region,
      };
      references.push(hasRareTraits ? Object.assign(reference, traits) : reference);
      textBefore = row[1];
    }
  }
  return references;
}
