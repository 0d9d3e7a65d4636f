import { unescape as percentDecode } from 'node:querystring';

/** The anchors of a page, sorted into one string. A large site keeps these for every page, so they must be small. */
export type Anchors = string & { readonly packed: unique symbol };

export const packAnchors = (names: readonly string[]): Anchors =>
  ['', ...names.filter((name) => !name.includes('\n')).sort(), ''].join('\n') as Anchors;

export const unpackAnchors = (anchors: Anchors): string[] => anchors.split('\n').slice(1, -1);

function holds(anchors: Anchors, name: string): boolean {
  // Both bounds are always line breaks.
  for (let low = 0, high = anchors.length - 1; low < high; ) {
    const start = anchors.lastIndexOf('\n', (low + high - 1) >> 1);
    const end = anchors.indexOf('\n', start + 1);
    const middle = anchors.slice(start + 1, end);
    if (middle === name) return true;
    if (middle < name) low = end;
    else high = start;
  }
  return false;
}

/** The part of a fragment that names an element. Empty for the top of the page, a text fragment or a script's route or state. */
export function namedPart(fragment: string): string {
  const directive = fragment.indexOf(':~:');
  const name = directive < 0 ? fragment : fragment.slice(0, directive);
  return /^(?:[/!?]|top$)|=/i.test(name) ? '' : name;
}

/** Whether a browser finds the fragment: as it stands, or percent-decoded. GitHub's script adds the prefix. */
export function hasAnchor(anchors: Anchors, fragment: string): boolean {
  if (holds(anchors, fragment)) return true;
  const decoded = percentDecode(fragment);
  return holds(anchors, decoded) || holds(anchors, `user-content-${decoded}`);
}
