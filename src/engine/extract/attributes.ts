// Which attributes of which elements refer to something that a browser loads or lets a person follow.
import type { Kind, Region } from '../../model/vocabulary.ts';
import type { Reference } from './document.ts';
import { toByteOffsets } from './markup.ts';
import type { Tags } from './tags.ts';

type Attributes = readonly (readonly [attribute: string, kind: Kind])[];
const all = (kind: Kind, ...names: string[]): Attributes => names.map((name) => [name, kind]);

export const LAZY = ['data-src', 'data-lazy-src'];
export const SRCSETS = ['srcset', 'data-srcset', 'data-lazy-srcset', 'imagesrcset'];
const IMAGE = all('image', 'src', ...LAZY, ...SRCSETS);
const SVG_IMAGE = all('image', 'href', 'xlink:href');
const LINK = all('link', 'href');
const BACKGROUND = all('image', 'background');
const NONE: Attributes = [];

const RELATIONS = new Map<string, Kind>([
  ['stylesheet', 'style'],
  ['icon', 'image'],
  ['apple-touch-icon', 'image'],
  ['apple-touch-icon-precomposed', 'image'],
  ['mask-icon', 'image'],
  ['image_src', 'image'],
  ['modulepreload', 'script'],
  ['manifest', 'meta'],
  ['canonical', 'meta'],
  ['amphtml', 'meta'],
]);
const PRELOADS = new Map<string, Kind>([
  ['style', 'style'],
  ['script', 'script'],
  ['image', 'image'],
  ['font', 'font'],
  ['audio', 'media'],
  ['video', 'media'],
]);
/** Alternates for programs: oEmbed, REST and ActivityPub. JSON Feed is for people. */
const FOR_PROGRAMS = /oembed|^application\/(?!feed\+)(?:[\w.-]+\+)?json/i;
const SHARED = /^(?:og:(image|video|audio)(?::url|:secure_url)?|twitter:image(?::src)?)$/i;
const RUNS = /^(?:|module|(?:text|application)\/(?:x-)?(?:java|ecma|j)script[\d.]*)$/i;

function ofLink(tags: Tags): Attributes {
  const relations = (tags.get('rel') ?? '').toLowerCase().split(/\s+/);
  let kind = relations.map((relation) => RELATIONS.get(relation)).find(Boolean);
  if (kind === 'style' && tags.has('disabled')) return NONE;
  if (relations.includes('preload')) kind ??= PRELOADS.get(tags.get('as')?.toLowerCase() ?? '');
  if (relations.includes('alternate') && !FOR_PROGRAMS.test(tags.get('type') ?? '')) kind ??= 'meta';
  return kind ? all(kind, 'href', 'imagesrcset') : NONE;
}

function ofMeta(tags: Tags): Attributes {
  const shared = SHARED.exec(tags.get('property') ?? tags.get('name') ?? '');
  return shared ? all(shared[1] && shared[1] !== 'image' ? 'media' : 'image', 'content') : NONE;
}

function ofScript(tags: Tags): Attributes {
  if (!RUNS.test(tags.get('type')?.trim() ?? '')) return NONE;
  return tags.foreign ? all('script', 'href', 'xlink:href') : all('script', 'src');
}

/** Such as a button that renders a link. A template's binding is filled in before anybody can follow it. */
const ofCustomElement = (tags: Tags): Attributes =>
  tags.foreign || !/^[\w.\P{ASCII}-]+$/u.test(tags.name) || /\{|\[\[/.test(tags.get('href') ?? '') ? NONE : LINK;

const BY_ELEMENT = new Map<string, Attributes | ((tags: Tags) => Attributes)>([
  ['a', (tags) => (tags.foreign && !tags.has('href') ? all('link', 'xlink:href') : LINK)],
  ['area', LINK],
  ['img', IMAGE],
  ['image', (tags) => (tags.foreign ? SVG_IMAGE : IMAGE)],
  ['use', (tags) => (tags.foreign ? SVG_IMAGE : NONE)],
  ['feimage', (tags) => (tags.foreign ? SVG_IMAGE : NONE)],
  ['input', (tags) => (tags.get('type')?.toLowerCase() === 'image' ? all('image', 'src') : NONE)],
  ['source', [...all('media', 'src', ...LAZY), ...all('image', ...SRCSETS)]],
  ['video', [...all('media', 'src', ...LAZY), ...all('image', 'poster')]],
  ['audio', all('media', 'src', ...LAZY)],
  ['track', all('media', 'src')],
  ['embed', all('media', 'src')],
  ['object', all('media', 'data')],
  ['iframe', (tags) => (tags.has('srcdoc') ? NONE : all('frame', 'src', ...LAZY))],
  ['frame', all('frame', 'src')],
  ['script', ofScript],
  ['link', ofLink],
  ['meta', ofMeta],
  ...['body', 'table', 'td', 'th'].map((name) => [name, BACKGROUND] as const),
]);

/** The elements that must be visited even when they have no `background`. */
export const REFERRING_ELEMENTS: string[] = [...BY_ELEMENT].filter(([, row]) => row !== BACKGROUND).map(([name]) => name);

/** A URL may hold commas but not end in one; its descriptors run to the next comma outside parentheses. */
export function addCandidates(srcset: string, offset: number, kind: Kind, element: number, into: Reference[]): void {
  const word = /[^\t\n\f\r ,][^\t\n\f\r ]*/g;
  for (let found = word.exec(srcset); found; found = word.exec(srcset)) {
    let end = word.lastIndex;
    while (srcset[end - 1] === ',') end--;
    into.push(newReference(srcset.slice(found.index, end), kind, offset + found.index, element));
    if (end < word.lastIndex) continue;
    for (let nested = false; end < srcset.length && (nested || srcset[end] !== ','); end++) {
      nested = srcset[end] === '(' || (nested && srcset[end] !== ')');
    }
    word.lastIndex = end;
  }
}

/** With room for its place from the start, since adding fields later would cost every link a second allocation. */
export const newReference = (url: string, kind: Kind, offset: number, element: number, region?: Region): Reference => ({
  url,
  kind,
  offset,
  element,
  line: 0,
  column: 0,
  markup: undefined,
  region,
});

function addSrcset(tags: Tags, srcset: string, offset: number, kind: Kind, into: Reference[]): void {
  const next = into.length;
  addCandidates(srcset, offset, kind, tags.start, into);
  if (tags.isBytes) toByteOffsets(into.slice(next), srcset, offset);
}

/** Adds the references of the start tag that `tags` is at. */
export function tagReferences(tags: Tags, into: Reference[]): void {
  const row = BY_ELEMENT.get(tags.name) ?? (tags.name.includes('-') ? ofCustomElement : undefined);
  if (!row) return;
  for (const [attribute, kind] of typeof row === 'function' ? row(tags) : row) {
    const url = tags.get(attribute);
    if (!url) continue;
    const offset = tags.offsetOf(attribute);
    if (attribute.endsWith('srcset')) addSrcset(tags, url, offset, kind, into);
    else if (attribute === 'content') into.push({ url, kind, offset, element: -1, forOthers: true });
    // A lazy attribute that holds a placeholder is a script's to fill in, and never loaded as it stands.
    else if (!attribute.startsWith('data-') || !/[{}]/.test(url)) into.push(newReference(url, kind, offset, tags.start));
  }
}
