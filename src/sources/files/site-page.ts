// One source file of a generator's site, read with that generator's syntax.
import { copyOf, type Document, type Reference } from '../../engine/extract/document.ts';
import type { MarkdownDocument } from '../../engine/extract/markdown.ts';
import type { RstDocument } from '../../engine/extract/rst/read.ts';
import type { Additions, SourceLink } from '../../sites/generators/site.ts';
import type { Heading } from '../../sites/generators/syntax.ts';
import { isHtml, isMarkdown, isStylesheet } from '../../util/file-names.ts';
import { absolutePathOf, type SiteFile } from './projects.ts';
import { documentOf } from './read.ts';

/** What other pages need to know of a page. */
export interface PageOutline {
  headings: Heading[];
  ids: string[];
  idParts: string[];
  labels: string[];
  includes: SourceLink[];
  generatedBy: string | undefined;
}

export interface SitePage {
  document: Document;
  outline: PageOutline;
}

type AnyDocument = Document & Partial<MarkdownDocument & RstDocument>;

const TEMPLATE_TAG = /\{[{%]|<%/;
const byOffset = (a: Reference, b: Reference): number => a.offset - b.offset;

/** An HTML file is a template only if it starts with front matter. */
const hasTemplates = (path: string, bytes: Uint8Array): boolean =>
  isMarkdown(path) || (isHtml(path) && /^\ufeff?(?:---|\+\+\+)/.test(Buffer.from(bytes.subarray(0, 8)).toString()));

export async function readSitePage({ project, path }: SiteFile, bytes: Uint8Array): Promise<SitePage> {
  const { site } = project;
  const syntax = hasTemplates(path, bytes) ? site.syntaxOf(path) : undefined;
  const document: AnyDocument = await documentOf(absolutePathOf(project, path), bytes, syntax);
  const { source, rst, tags = [], headings = [], references } = document;
  const added: Additions = syntax || rst ? site.read({ path, source, prose: document.prose?.() ?? '', tags, headings, rst }) : {};

  const computed = [...(document.computed ?? [])];
  const links = new Map<number, Reference & SourceLink>();
  const asWritten = new Map<Reference, Reference>();
  for (const reference of references) {
    if (isHtml(path) || isStylesheet(path)) reference.syntax = 'html';
    const link = { ...reference, ...site.expand?.(reference) };
    if (TEMPLATE_TAG.test(link.url)) computed.push(reference.offset);
    else links.set(link.offset, link);
    asWritten.set(link, reference);
  }
  for (const link of added.links ?? []) {
    const known = links.get(link.offset);
    if (known) known.includes ||= link.includes;
    else if (TEMPLATE_TAG.test(link.url)) computed.push(link.offset);
    else links.set(link.offset, { ...link, element: -1 });
  }

  const found = [...links.values()].sort(byOffset);
  const textOf = document.textOf.bind(document);
  Object.assign(document, {
    references: found,
    computed,
    unread: added.unread,
    textOf: (reference: Reference) => (asWritten.has(reference) ? textOf(asWritten.get(reference) as Reference) : ''),
  });
  // What a template puts into a heading becomes part of its id.
  const templated = tags.length ? headings.filter(({ text }) => TEMPLATE_TAG.test(text)) : [];
  const stems = site.headingIds(templated, path).map((id) => id.replace(/-+\d*$/, ''));
  // What is kept is copied, so that it does not keep the source alive.
  const outline: PageOutline = {
    headings: headings.map((heading) => ({ ...heading, text: copyOf(heading.text) })),
    ids: [...(document.ids ?? document.anchors ?? []), ...(added.ids ?? [])].map(copyOf),
    idParts: [...(added.idParts ?? []), ...stems].map(copyOf),
    labels: (added.labels ?? []).map(copyOf),
    includes: found
      .filter(({ includes }) => includes)
      .map(({ url, kind, offset, syntax, isName }) => ({ url: copyOf(url), kind, offset, syntax, isName })),
    generatedBy: added.generatedBy ?? (document.ids || document.anchors ? undefined : 'the build'),
  };
  return { document, outline };
}
