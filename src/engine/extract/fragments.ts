import { unescape as percentDecode } from 'node:querystring';
import { hashOf } from '../../util/hash.ts';

/** The anchors of a page. A large site keeps these for every page, so they are one string and not a set of many. */
export interface Anchors {
  /** Each stands between two line breaks. */
  readonly names: string;
  /** Where each starts, by its hash. Made at the first look into a long list. */
  index?: Int32Array;
  /** GitHub's script finds a fragment in any letter case, and with the prefix that it gives to ids. */
  readonly onGitHub?: true;
}

const NONE: Anchors = { names: '\n' };
const SEARCHED_DIRECTLY = 200;

export const packAnchors = (names: readonly string[]): Anchors =>
  names.length ? { names: ['', ...new Set(names.filter((name) => !name.includes('\n'))), ''].join('\n') } : NONE;

export const unpackAnchors = ({ names }: Anchors): string[] => names.split('\n').slice(1, -1);

function indexOf(names: string): Int32Array {
  const starts: number[] = [];
  for (let at = 0; at >= 0; at = names.indexOf('\n', at + 1)) starts.push(at + 1);
  const index = new Int32Array(starts.length * 2);
  for (let i = 1; i < starts.length; i++) {
    let slot = hashOf(names, starts[i - 1], (starts[i] as number) - 1) % index.length;
    while (index[slot]) slot = (slot + 1) % index.length;
    index[slot] = starts[i - 1] as number;
  }
  return index;
}

function isListed(names: string, name: string): boolean {
  for (let at = names.indexOf(name); at > 0; at = names.indexOf(name, at + 1))
    if (names.charCodeAt(at - 1) === 10 && names.charCodeAt(at + name.length) === 10) return !name.includes('\n');
  return false;
}

function holds(anchors: Anchors, name: string): boolean {
  const { names } = anchors;
  if (names.length < SEARCHED_DIRECTLY) return isListed(names, name);
  anchors.index ??= indexOf(names);
  const { index } = anchors;
  for (let slot = hashOf(name) % index.length; index[slot]; slot = (slot + 1) % index.length) {
    const start = index[slot] as number;
    if (names.charCodeAt(start + name.length) === 10 && names.startsWith(name, start)) return true;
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
  if (anchors.onGitHub && holds(anchors, decoded.toLowerCase().replace(/^user-content-/, ''))) return true;
  return holds(anchors, decoded) || holds(anchors, `user-content-${decoded}`);
}
