// The fragment that a missing one was meant to be.

import { unescape as percentDecode } from 'node:querystring';
import type { ReportLink, Suggestion } from '../../model/report.ts';
import { isHtml } from '../../util/file-names.ts';
import { groupBy } from '../../util/group-by.ts';
import { type Anchors, unpackAnchors } from '../extract/fragments.ts';
import { numbersIn, Spellings } from './spelling.ts';

export function fragmentSuggestions(link: ReportLink, anchors: Anchors): Suggestion[] {
  const missing = new Set(link.foundOn?.flatMap(({ missingFragment }) => missingFragment ?? []));
  const byName = groupBy(new Set(unpackAnchors(anchors)), (anchor) => anchor.normalize().toLowerCase());
  const byNumbers = groupBy(byName.keys(), numbersIn);
  // The ids of Markdown are made by whatever renders it, which may keep letter case or ignore it.
  const idsAreFinal = /^https?:\/\//.test(link.url) || isHtml(link.url);
  const spellings = new Map<string, Spellings>();

  return [...missing].flatMap((fragment): Suggestion[] => {
    const word = percentDecode(fragment).normalize().toLowerCase();
    const numbers = numbersIn(word);
    if (!spellings.has(numbers)) spellings.set(numbers, new Spellings(byNumbers.get(numbers) ?? []));
    const [anchor, twin] = byName.get(byName.has(word) ? word : (spellings.get(numbers)?.nearest(word) ?? '')) ?? [];
    if (!anchor) return [];
    const isCase = byName.has(word) && twin === undefined;
    return [
      { kind: isCase ? 'letter-case' : 'nearest-fragment', url: `${link.url}#${anchor}`, sure: isCase && idsAreFinal, fragment },
    ];
  });
}
