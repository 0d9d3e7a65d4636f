// Marks the references that a document's author asked checkers to leave alone, with a comment or an attribute.
import { wordSet } from '../../util/word-set.ts';
import type { Document } from './document.ts';
import { decodePiece, type Markup } from './markup.ts';
import { Tags } from './tags.ts';

type Span = [start: number, end: number];

export const SILENCING_ATTRIBUTE = 'data-proofer-ignore';
export const maySilence = (text: string): boolean => /linkproof-ignore|markdown-link-check-|data-proofer-ignore/.test(text);

const MARKER = String.raw`(linkproof-ignore-(?:next-line|line|start|end)|markdown-link-check-(?:disable(?:-next-line|-line)?|enable))(?!-?\w)`;
const IN_HTML = new RegExp(String.raw`<!--\s*${MARKER}`, 'g');
/** Also the comments of MDX, CSS, reStructuredText, AsciiDoc and most programming languages. */
const IN_TEXT = new RegExp(String.raw`(?:<!--\s*|(?:/\*|(?<!\S)(?://|#|\.\.|;|%|--))[ \t]*)${MARKER}`, 'g');
/** In a notebook, a line also ends at an escape. */
const [LINE_BREAK, CELL_BREAK] = [/\r\n|[\r\n]/g, /\\n(?:",\s*")?|[\r\n]/g];
const VOID = wordSet('area base br col embed hr img input link meta source track wbr');
const CLOSED_BY_NEXT = wordSet('a p li dt dd td th tr option');

/** Blanks Markdown's code, where a comment is an example and no instruction. */
function withoutCode(source: string): string {
  let fence = '';
  return source.replace(/.+/g, (line) => {
    const [, mark = '', rest = ''] = /^[\s>]*(`{3,}(?=[^`]*$)|~{3,})(.*)/.exec(line) ?? [];
    const isCode = fence !== '';
    if (!isCode) fence = mark;
    else if (mark.startsWith(fence) && !rest.trim()) fence = '';
    return isCode ? ' '.repeat(line.length) : line.replace(/`[^`]+`/g, (code) => ' '.repeat(code.length));
  });
}

/** The line that holds `offset`, or with `next` the first one after it that is not blank. Calls come in rising order. */
function lineFinder({ source, isBytes }: Markup, lineBreak: RegExp): (offset: number, next: boolean) => Span {
  const lines: Span[] = [];
  let start = 0;
  for (const { 0: text, index } of `${source}\n`.matchAll(lineBreak)) {
    if (/\S/.test(decodePiece(source.slice(start, index), isBytes))) lines.push([start, index]);
    start = index + text.length;
  }
  let at = 0;
  return (offset, next) => {
    while ((lines[at]?.[1] ?? Infinity) < offset) at++;
    return lines[at + Number(next)] ?? [0, 0];
  };
}

function commentSpans(markup: Markup, comment: RegExp, lineBreak: RegExp): Span[] {
  const { source } = markup;
  const spans: Span[] = [];
  const lineAt = lineFinder(markup, lineBreak);
  let opened: number | undefined;
  for (const { 0: whole, 1: marker = '', index } of source.matchAll(comment)) {
    const end = index + whole.length;
    if (marker.endsWith('-line')) spans.push(lineAt(end, marker.endsWith('-next-line')));
    else if (/start|disable/.test(marker)) opened ??= end;
    else if (opened !== undefined) {
      spans.push([opened, index]);
      opened = undefined;
    }
  }
  return opened === undefined ? spans : [...spans, [opened, source.length]];
}

/** As in html-proofer, the attribute covers its element and all that is inside. */
function attributeSpans(source: string): Span[] {
  const spans: Span[] = [];
  const open = new Map<string, number>();
  let marked: { start: number; name: string; inside: Map<string, number> } | undefined;
  const count = (counts: Map<string, number>, name: string, step: number): unknown =>
    counts.set(name, Math.max(0, (counts.get(name) ?? 0) + step));
  for (const tags = new Tags(source); tags.next(); ) {
    const { name, closing } = tags;
    if (!name) continue;
    const isEmpty = VOID.has(name) || tags.selfClosing;
    if (marked && !marked.inside.get(name)) {
      const isNested = marked.inside.get('ul') || marked.inside.get('ol') || marked.inside.get('table');
      const ends = closing
        ? name === marked.name || open.get(name)
        : name === marked.name && CLOSED_BY_NEXT.has(name) && !isNested;
      if (ends) spans.push([marked.start, tags.start]);
      if (ends) marked = undefined;
    }
    if (!marked && !closing && tags.has(SILENCING_ATTRIBUTE)) {
      if (isEmpty) spans.push([tags.start, tags.end]);
      else marked = { start: tags.start, name, inside: new Map() };
    } else if (!isEmpty) count(marked?.inside ?? open, name, closing ? -1 : 1);
  }
  return marked ? [...spans, [marked.start, source.length]] : spans;
}

/** Only an HTML page knows `maySilence` itself, and has `markup`. */
export function markSilenced(document: Document & { maySilence?: boolean; markup?: Markup }): void {
  const { source, references } = document;
  if (!(document.maySilence ?? maySilence(source))) return;
  const isHtml = document.maySilence === true;
  const text = isHtml ? source : withoutCode(source);
  const spans = [
    ...commentSpans(
      document.markup ?? { source: text },
      isHtml ? IN_HTML : IN_TEXT,
      references[0]?.cell ? CELL_BREAK : LINE_BREAK,
    ),
    ...(text.includes(SILENCING_ATTRIBUTE) ? attributeSpans(text) : []),
  ];
  const silent = new Uint8Array(source.length + 1);
  let done = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    silent.fill(1, Math.max(start, done), end);
    done = Math.max(done, end);
  }
  // A tag may start on the silenced line, and have its address on a later one.
  for (const reference of references) if (silent[reference.offset] || silent[reference.element]) reference.silenced = true;
}
