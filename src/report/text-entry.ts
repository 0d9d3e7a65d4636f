// One entry of the terminal report.

import type { Place } from '../model/report.ts';
import { pageCountOf } from '../model/summary.ts';
import { counted, grouped, shortened } from '../util/plain-text.ts';
import type { Finding, Topic } from './findings.ts';
import { type Entry, placesOf } from './sections.ts';
import type { Style, TerminalFormatter } from './terminal.ts';
import { adviceOf, historyOf, positionOf } from './wording.ts';

/** How much of an entry is shown. */
export interface Detail {
  places: number;
  /** False when the entry above or the section's title has just said the same. */
  evidence: boolean;
  hops: boolean;
}

const MARKS: Partial<Record<Topic, [string, Style]>> = {
  broken: ['✗', 'red'],
  'missing-fragment': ['#', 'yellow'],
  blocked: ['?', 'yellow'],
  unverified: ['?', 'yellow'],
  redirect: ['→', 'cyan'],
};
const LONGEST_URL = 400;
const EXAMPLES = 2;

function* placeLines(places: readonly Place[], most: number, terminal: TerminalFormatter): Iterable<string> {
  const pages = new Set<string>();
  let shown = 0;
  for (const place of places) {
    if (shown >= most) break;
    // A few places say more when they are on different pages.
    if (places.length > most && pages.has(place.page)) continue;
    pages.add(place.page);
    const position = positionOf(place);
    const room = Math.min(terminal.width - position.length - 9, 60);
    const text = place.text && room >= 8 ? `  "${shortened(place.text, room)}"` : '';
    const kind = !text && place.kind !== 'link' ? `  ${place.kind}` : '';
    yield `  ${terminal.styled(shown++ ? '  ' : 'on', 'dim')} ${terminal.link(position, place.page)}${text || kind ? terminal.styled(text || kind, 'dim') : ''}\n`;
  }
  if (!shown || shown === places.length) return;
  const otherPages = pageCountOf(places) - pages.size;
  const rest = otherPages ? counted(otherPages, 'more page') : counted(places.length - shown, 'more place');
  yield terminal.paragraph('     ', `and ${rest}`, 'dim');
}

function examplesLine(folder: string, findings: readonly Finding[], terminal: TerminalFormatter): string {
  const names = findings.slice(0, EXAMPLES).map(({ url }) => shortened(url.slice(folder.length) || '/', 60));
  return terminal.paragraph('  ', `such as ${names.join(' and ')}`, 'dim');
}

export function* entryLines(entry: Entry, detail: Detail, terminal: TerminalFormatter): Iterable<string> {
  const { folder, findings } = entry;
  const [finding] = findings;
  const [mark, style] = MARKS[finding.topic] ?? ['!', 'yellow'];
  const target = folder ? `${grouped(findings.length)} links under ${folder}` : finding.url;
  yield `${terminal.styled(mark, style)} ${terminal.styled(detail.hops ? target : shortened(target, LONGEST_URL), 'bold')}\n`;
  if (folder && detail.places) yield examplesLine(folder, findings, terminal);
  const dead = folder && finding.topic === 'broken' ? 'Nothing that was checked there works.' : '';
  const sentences = [detail.evidence && finding.evidence, dead, historyOf(finding)].filter(Boolean);
  if (sentences.length) yield terminal.paragraph('  ', sentences.join(' '));
  if (detail.hops)
    for (const { status, to } of finding.link.redirects) yield `  ${terminal.styled(`${status} → ${to}`, 'dim')}\n`;
  for (const suggestion of folder ? [] : finding.suggestions) yield `  ${terminal.styled(adviceOf(suggestion), 'green')}\n`;
  yield* placeLines(placesOf(entry), detail.places, terminal);
}
