// Markdown and MDX, read as GitHub renders them.
import Slugger from 'github-slugger';
import type { Definition, Heading, Nodes } from 'mdast';
import { type CompileContext, type Extension, fromMarkdown, type Token } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { toString as textIn } from 'mdast-util-to-string';
import { gfm } from 'micromark-extension-gfm';
import type { Kind } from '../../model/vocabulary.ts';
import type { Decoded } from './decode.ts';
import type { Document, Reference } from './document.ts';
import { elementText, tidy } from './element-text.ts';
import { blanked, embeddedIn, FRONT_MATTER, type Span, withoutScript } from './markdown-embedded.ts';

const SYNTAX = gfm();
// Its transform finds bare links a second time, in text that no longer has positions.
const NODES = gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] }));
/** In MDX, indentation is no code, and Markdown goes on inside tags. */
const MDX_SYNTAX = { disable: { null: ['codeIndented', 'htmlFlow', 'htmlText'] } };

/** `{#id}`, and its spellings in kramdown, MkDocs and MDX. */
const NAMED_ID = /\{(?::|\/\*)?\s*#([^\s{}*\\]+)[^{}]*\}/g;
/** A site generator fills these in. */
const PLACEHOLDER = /\{[{%]|^\{|<%/;

const spanOf = ({ position }: Nodes): Span => [position?.start.offset ?? 0, position?.end.offset ?? 0];

function parse(source: string, mdx: boolean): { nodes: Nodes[]; urlAt: (node: Nodes) => number } {
  const starts = new Map<unknown, number>();
  function note(this: CompileContext, { start }: Token): void {
    starts.set(this.stack.at(-1), start.offset + (source[start.offset] === '<' ? 1 : 0));
  }
  const destinations: Extension = { enter: { resourceDestination: note, definitionDestination: note } };
  const extensions = mdx ? [SYNTAX, MDX_SYNTAX] : [SYNTAX];
  const waiting: Nodes[] = [fromMarkdown(source, { extensions, mdastExtensions: [NODES, destinations] })];
  const nodes: Nodes[] = [];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    nodes.push(node);
    if ('children' in node) for (const child of node.children.toReversed()) waiting.push(child);
  }
  const urlAt = (node: Nodes): number => starts.get(node) ?? spanOf(node)[0] + (source[spanOf(node)[0]] === '<' ? 1 : 0);
  return { nodes, urlAt };
}

function headingText(heading: Heading, mdx: boolean): string {
  const text = textIn(heading, { includeHtml: false, includeImageAlt: false });
  return mdx ? text.replace(/<\/?[a-z][^<>]*>/gi, '') : text;
}

export function readMarkdown({ source, encoding }: Decoded, mdx: boolean): Document {
  const body = blanked(source, [[0, FRONT_MATTER.exec(source)?.[0].length ?? 0]]);
  const { nodes, urlAt } = parse(body, mdx);
  const spans = (...types: string[]): Span[] => nodes.filter(({ type }) => types.includes(type)).map(spanOf);
  const prose = blanked(body, spans('code', 'inlineCode'));
  // Outside its HTML, a `<` in Markdown is text.
  const markup = mdx ? withoutScript(prose) : onlyTagsOf(prose, spans('html'));
  const { references, ids, headings, tagless, unquoted } = embeddedIn(markup, mdx);

  const definitions = new Map<string, Definition>();
  for (const node of nodes)
    if (node.type === 'definition' && !definitions.has(node.identifier)) definitions.set(node.identifier, node);
  const texts = new Map<Reference, Nodes>();
  const add = (holder: Nodes & { url: string }, kind: Kind, user: Nodes): void => {
    const reference = { url: holder.url, kind, offset: urlAt(holder), element: -1 };
    const isBlank = (text: string): boolean => text[reference.offset] !== source[reference.offset];
    if ((mdx && isBlank(tagless)) || (reference.offset === spanOf(holder)[0] && isBlank(unquoted))) return;
    texts.set(reference, user);
    references.push(reference);
  };
  for (const node of nodes) {
    if (node.type === 'link' || node.type === 'image') add(node, node.type, node);
    else if (node.type === 'heading') headings.push([spanOf(node)[0], headingText(node, mdx)]);
    else if (node.type === 'linkReference' || node.type === 'imageReference') {
      // The URL stands in the definition, once, however often it is used.
      const definition = definitions.get(node.identifier);
      definitions.delete(node.identifier);
      if (definition) add(definition, node.type === 'linkReference' ? 'link' : 'image', node);
    }
  }

  const slugger = new Slugger();
  const slugs = headings.sort(([a], [b]) => a - b).map(([, text]) => slugger.slug(text));
  const named = [...prose.matchAll(NAMED_ID)].map((match) => match[1] as string);
  return {
    type: 'page',
    source,
    encoding,
    references: references.filter(({ url }) => !PLACEHOLDER.test(url)).sort((a, b) => a.offset - b.offset),
    anchors: [...slugs, ...named, ...ids],
    textOf: (reference) => (reference.element < 0 ? tidy(textIn(texts.get(reference))) : elementText(source, reference.element)),
  };
}

function onlyTagsOf(text: string, html: readonly Span[]): string {
  let index = 0;
  return text.replace(/</g, (_, at: number) => {
    while ((html[index]?.[1] ?? Infinity) <= at) index++;
    return at >= (html[index]?.[0] ?? Infinity) ? '<' : ' ';
  });
}
