// Finds the working page that a missing one was meant to be. An address is a URL or a file's path.
import { unescape as percentDecode } from 'node:querystring';
import type { Suggestion } from '../../model/report.ts';
import type { LocalFiles } from '../crawl/local.ts';
import { numbersIn, Spellings } from './spelling.ts';

/** A name that more pages than this share says nothing about which is meant. */
const MOST_WITH_SAME_NAME = 20;
const PAGE_ENDING = /^(?:[sx]?html?|php|aspx?|jsp|mdx?|markdown)?$/;
const IMAGE_ENDING = /^(?:png|jpe?g|gif|webp|avif|svg)$/;
/** A URL that names a file by its ending, where any other is a route. */
const WEB_FILE = /^https?:\/\/.*\/.*\.[a-z][a-z\d]{0,7}$/i;

interface Parts {
  /** Both are in lower case. The name has no ending, and an index file goes by its folder's name. */
  folder: string;
  name: string;
  /** A replacement must be of the same sort: a page (''), an image, or a file with this ending. */
  sort: string;
}

function partsOf(address: string): Parts {
  const lower = address.toLowerCase();
  const index = /\/(?:index\.(\w+))?$/.exec(lower);
  const path = lower.slice(0, index?.index);
  const slash = path.lastIndexOf('/');
  const dot = /\.[a-z][a-z\d]{0,7}$/.exec(path.slice(slash + 2));
  const ending = index?.[1] ?? dot?.[0].slice(1) ?? '';
  const name = percentDecode(path.slice(slash + 1, path.length - (dot?.[0].length ?? 0)));
  return {
    folder: path.slice(0, slash + 1),
    name,
    sort: PAGE_ENDING.test(ending) ? '' : IMAGE_ENDING.test(ending) ? 'image' : ending,
  };
}

const nameKey = ({ name, sort }: Parts): string => `${sort}/${name}`;
const folderKey = ({ folder, name, sort }: Parts): string => `${sort}/${numbersIn(name)}/${folder}`;
const isHome = (address: string): boolean => /^https?:\/\/[^/]*\/(?:index\.\w+)?$/.test(address);

/** The page of the same name in the same folder, or else in the most similar folder. Undefined for a tie. */
function closest(parts: Parts, sameName: readonly string[]): string | undefined {
  const segments = new Set(parts.folder.split('/'));
  const scored = sameName.map((address) => {
    const { folder } = partsOf(address);
    const own = folder.split('/');
    const shared = own.filter((segment) => segments.has(segment)).length;
    return { address, folder, score: folder === parts.folder ? Number.MAX_SAFE_INTEGER : shared * 100 - own.length };
  });
  const [best] = scored.sort((a, b) => b.score - a.score || (a.address < b.address ? -1 : 1));
  return scored.some(({ score, folder }) => score === best?.score && folder !== best.folder) ? undefined : best?.address;
}

/** One pass over the working pages keeps only those that share a name or a folder with a missing one. */
export function nearestPages(
  missing: readonly string[],
  working: Iterable<string>,
  reaches?: LocalFiles['reaches'],
): Map<string, Suggestion> {
  const wanted = missing
    .filter((address) => !address.includes('?') && !isHome(address))
    .map((address) => ({ address, parts: partsOf(address) }));
  const sameCase = new Map(wanted.map(({ address }) => [address.toLowerCase(), new Set<string>()]));
  const sameName = new Map(wanted.map(({ parts }) => [nameKey(parts), new Set<string>()]));
  const siblings = new Map(wanted.map(({ parts }) => [folderKey(parts), new Map<string, string>()]));
  for (const address of wanted.length ? working : []) {
    if (address.includes('?') || isHome(address)) continue;
    const parts = partsOf(address);
    sameCase.get(address.toLowerCase())?.add(address);
    const named = sameName.get(nameKey(parts));
    if (named && named.size <= MOST_WITH_SAME_NAME) named.add(address);
    const folder = siblings.get(folderKey(parts));
    if (folder && !folder.has(parts.name)) folder.set(parts.name, address);
  }

  const spellings = new Map([...siblings].map(([key, names]) => [key, new Spellings(names.keys())]));
  const suggestions = new Map<string, Suggestion>();
  for (const { address, parts } of wanted) {
    const [otherCase, other] = sameCase.get(address.toLowerCase()) ?? [];
    const named = [...(sameName.get(nameKey(parts)) ?? [])];
    const inFolder = siblings.get(folderKey(parts));
    const url =
      otherCase ??
      inFolder?.get(spellings.get(folderKey(parts))?.nearest(parts.name) ?? '/') ??
      (named.length > MOST_WITH_SAME_NAME
        ? undefined
        : closest(
            parts,
            named.filter((other) => reaches?.(address, other) ?? true),
          ));
    const isCase = otherCase !== undefined && other === undefined;
    // Local files get their sure fixes from the disk, in files/amend.ts.
    const sure = isCase && WEB_FILE.test(address);
    if (url && url !== address) suggestions.set(address, { kind: isCase ? 'letter-case' : 'nearest-page', url, sure });
  }
  return suggestions;
}
