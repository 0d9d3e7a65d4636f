import { toSeedUrl } from '../../model/settings/start-url.ts';
import { unquoteCell } from '../../util/spreadsheet-cell.ts';
import { UsageError } from '../../util/usage-error.ts';

/** The pages of a --pages-from file: a URL or a path to a line. Blank lines, # comments and a one-word heading are passed over. */
export function parsePagesFile(text: string, name: string): string[] {
  const pages: string[] = [];
  for (const [index, line] of text.split(/\r\n|[\r\n]/).entries()) {
    const page = unquoteCell(line.replace(/^\ufeff|\s#\s.*/, ''));
    if (!page || page.startsWith('#') || (!pages.length && /^(?:urls?|pages?|links?|address(?:es)?|loc)$/i.test(page))) continue;
    try {
      if (/[\t\0\ufffd]|[\s,;]"?https?:\/\/|^[^/]*[\s,;<]|^[^/.]*$/.test(page)) {
        throw new UsageError(
          page.includes('\ufffd')
            ? 'it is not UTF-8. Save the file as UTF-8.'
            : 'it should hold one URL or path, and nothing else.',
        );
      }
      toSeedUrl(page, 'https://site.invalid/');
    } catch (error) {
      throw new UsageError(`${name}, line ${index + 1}: ${(error as Error).message}`);
    }
    pages.push(page);
  }
  if (!pages.length) throw new UsageError(`${name} lists no pages.`);
  return pages;
}
