// Reads a list of sites as people paste it: from an editor, or from one column of a spreadsheet.
import { unquoteCell } from '../../../util/spreadsheet-cell.ts';
import { badField, badFields, type FieldError, HttpError } from '../http/problem.ts';
import { MAX_IMPORTED, startUrl } from '../schemas/monitors.ts';
import { readStartUrl } from './monitors.ts';

const HEADING = /^(?:start[ _-]?)?(?:urls?|(?:web ?)?sites?|domains?|hosts?|address(?:es)?|links?)$/i;
/** A word alone is more likely a title than the name of a host. */
const NAMES_A_HOST = /[.:]|^localhost/i;

/** Its column need not be the first. */
const cellOf = (line: string): string => unquoteCell(line.normalize().replace(/^[\s,;]+/, ''));

/** A comma or a semicolon in a path is as likely to begin another column, unless the cell was `whole`. */
function errorOf(cell: string, whole: boolean): string | undefined {
  if (!startUrl.safeParse(cell).success) return 'is too long for a URL';
  if (/[\s"]|[,;]https?:\/\//.test(cell)) return 'holds more than a URL: give one to a line, and nothing else';
  if (!whole && /^[^?]*[,;]/.test(cell))
    return 'seems to have several columns: give only the URLs, and put one that holds , or ; in quotes';
  if (!NAMES_A_HOST.test(cell)) return `${JSON.stringify(cell)} is not a web address`;
  try {
    readStartUrl(cell);
    return undefined;
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    return error.errors?.[0]?.message;
  }
}

/** Refuses the whole list if any line is wrong, and names those lines. */
export function readUrlList(list: string | readonly string[]): string[] {
  const lines = typeof list === 'string' ? list.split(/\r\n|[\n\r]/) : list;
  const cells = lines
    .map((line, at) => ({ cell: cellOf(line), line: at + 1 }))
    .filter(({ cell }) => cell && !cell.startsWith('#'));
  if (HEADING.test(cells[0]?.cell ?? '')) cells.shift();
  if (cells.length === 0 || cells.length > MAX_IMPORTED) throw badField('urls', `takes from 1 to ${MAX_IMPORTED} URLs`);
  const errors = cells.flatMap(({ cell, line }): FieldError[] => {
    const error = errorOf(cell, typeof list !== 'string' || (lines[line - 1] as string).includes('"'));
    return error ? [{ field: 'urls', message: `line ${line}: ${error}` }] : [];
  });
  if (errors.length > 0) throw badFields(errors);
  return cells.map(({ cell }) => cell);
}
