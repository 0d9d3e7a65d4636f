import { stringify } from 'csv-stringify/sync';
import { oneLine } from '../util/plain-text.ts';

export type Cell = string | number | null;

const ROWS_IN_A_CHUNK = 500;

// Where the list separator is a semicolon, Excel starts a new cell there, even inside quotes.
const asText = (text: string): string =>
  oneLine(text)
    .trim()
    .replace(/;(?=[ "]*[=+@-])/g, ";'");

const toCsv = (rows: (readonly Cell[])[]): string =>
  stringify(rows as Cell[][], { record_delimiter: '\r\n', escape_formulas: true, cast: { string: asText } });

/** CSV as Excel wants it: a byte order mark, CRLF, one line to a row, and no cell that runs as a formula. */
export function* csvChunks(rows: Iterable<readonly Cell[]>): Iterable<string> {
  yield '\ufeff';
  let batch: (readonly Cell[])[] = [];
  for (const row of rows) {
    if (batch.push(row) < ROWS_IN_A_CHUNK) continue;
    yield toCsv(batch);
    batch = [];
  }
  if (batch.length) yield toCsv(batch);
}
