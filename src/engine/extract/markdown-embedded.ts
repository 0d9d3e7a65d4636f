// What Markdown holds of other languages: front matter, HTML, and MDX's script. Text is blanked and never cut, so offsets hold.
import { tagReferences } from './attributes.ts';
import type { Reference } from './document.ts';
import { elementText } from './element-text.ts';
import { Tags } from './tags.ts';

export type Span = readonly [start: number, end: number];

/** YAML or TOML. It opens with a key, which tells it from prose between two rules. */
export const FRONT_MATTER =
  /^\s*(---|\+\+\+)[ \t]*(?=(?:[\r\n]+#.*)*[\r\n]\s*(?:\[[\w.]+\]\s|[\w"'$.-]+[ \t]*[:=]\s))[\s\S]*?[\r\n]\1[ \t]*(?=[\r\n]|$)/;

const MODULE_STATEMENT = /^(?:import|export) .*(?:(?:\r\n|\r|\n)[ \t]*\S.*)*/gm;
const COMPONENT_URLS = ['href', 'to', 'src'];

/** `spans` are in order, and apart. Line breaks stay. */
export function blanked(text: string, spans: readonly Span[], filler = ' '): string {
  let result = '';
  for (const [start, end] of spans)
    result += text.slice(result.length, start) + text.slice(start, end).replace(/[^\r\n]/g, filler);
  return result + text.slice(result.length);
}

/** MDX without its imports and exports, and with each `{expression}` as a run of `{`. */
export function withoutScript(mdx: string): string {
  const text = mdx.replace(MODULE_STATEMENT, (statement) => ' '.repeat(statement.length));
  const opened: number[] = [];
  const outermost: Span[] = [];
  for (const { 0: mark, index } of text.matchAll(/\\.|[{}]/g)) {
    if (mark === '{') opened.push(index);
    const start = mark === '}' ? opened.pop() : undefined;
    if (start === undefined) continue;
    while ((outermost.at(-1)?.[0] ?? -1) > start) outermost.pop();
    outermost.push([start, index + 1]);
  }
  return blanked(text, outermost, '{').replace(/\\<|<(?=[a-z][a-z\d+.-]*[:@])/gi, (mark) => ' '.repeat(mark.length));
}

export interface Embedded {
  references: Reference[];
  ids: string[];
  /** Where each starts, and its text. */
  headings: [number, string][];
  /** The text with its tags and comments blanked. */
  tagless: string;
  /** The text with its <code> and <a> elements blanked, where a bare URL is no link. */
  unquoted: string;
}

export function embeddedIn(markup: string, mdx: boolean): Embedded {
  const found: Embedded = { references: [], ids: [], headings: [], tagless: '', unquoted: '' };
  const quoted: Span[] = [];
  let opened: { name: string; at: number } | undefined;
  const spans: Span[] = [];
  for (const tags = new Tags(markup); tags.next(); ) {
    const isComponent = mdx && /[A-Z]/.test(markup.charAt(tags.start + 1));
    // To HTML, all that follows <Title> or <iframe /> would be its text.
    if (isComponent || tags.selfClosing || tags.contentEnd === markup.length) tags.contentEnd = tags.end;
    spans.push([tags.start, tags.contentEnd]);
    if (tags.closing && tags.name === opened?.name) {
      quoted.push([opened.at, tags.start]);
      opened = undefined;
    }
    if (tags.closing) continue;
    if (tags.name === 'code' || (tags.name === 'a' && tags.has('href'))) opened = { name: tags.name, at: tags.end };
    if (!isComponent) tagReferences(tags, found.references);
    for (const name of isComponent ? COMPONENT_URLS : []) {
      const url = tags.get(name);
      // A component may mean anything by a bare word.
      if (url && /^(?:https?:|[./#])/.test(url))
        found.references.push({ url, kind: name === 'src' ? 'media' : 'link', offset: tags.offsetOf(name), element: tags.start });
    }
    for (const id of [tags.get('id'), tags.get('name')]) if (id) found.ids.push(id);
    if (/^h[1-6]$/.test(tags.name)) found.headings.push([tags.start, elementText(markup, tags.start)]);
  }
  return { ...found, tagless: blanked(markup, spans), unquoted: blanked(markup, quoted) };
}
