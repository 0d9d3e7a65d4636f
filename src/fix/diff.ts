// Edits as a person reads them.

import { SUGGESTION_LABELS } from '../model/labels.ts';
import type { Pen } from '../report/terminal.ts';
import { groupBy } from '../util/group-by.ts';
import type { Draft, Edit } from './edits.ts';
import { splicedText } from './splice.ts';

/** How much of a line is shown on each side of an edit. A minified page is one line. */
const AROUND = 160;

function hunk(source: string, edits: readonly Edit[], pen: Pen): string {
  const [{ start, place }, { end }] = [edits[0] as Edit, edits.at(-1) as Edit];
  const lead = source
    .slice(Math.max(0, start - AROUND), start)
    .split(/[\r\n]/)
    .at(-1) as string;
  const trail = source.slice(end, end + AROUND).split(/[\r\n]/)[0] as string;
  const [from, to] = [start - lead.length, end + trail.length];
  const shown = (text: string): string => `${lead.length === AROUND ? '…' : ''}${text}${trail.length === AROUND ? '…' : ''}`;
  const reasons = [...new Set(edits.map(({ suggestion }) => SUGGESTION_LABELS[suggestion.kind].inDiff))].join(', ');
  return [
    pen.paint(`@@ -${place.line} +${place.line} @@ ${reasons}`, 'cyan'),
    pen.paint(`-${shown(source.slice(from, to))}`, 'red'),
    pen.paint(`+${shown(splicedText(source, edits, from, to))}`, 'green'),
    '',
  ].join('\n');
}

export function diffOf({ path, document }: Draft, edits: readonly Edit[], pen: Pen): string {
  let last: Edit | undefined;
  let group = 0;
  const hunks = groupBy(edits, (edit) => {
    if (last?.place.line !== edit.place.line || edit.start - last.end > AROUND) group++;
    last = edit;
    return group;
  });
  const head = `${pen.paint(`--- ${path}`, 'bold')}\n${pen.paint(`+++ ${path}`, 'bold')}\n`;
  return head + [...hunks.values()].map((near) => hunk(document.source, near, pen)).join('');
}
