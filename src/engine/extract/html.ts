import { type Application, applicationOf } from '../../sites/applications.ts';
import { newReference, REFERRING_ELEMENTS, tagReferences } from './attributes.ts';
import { cssReferences } from './css.ts';
import type { Decoded } from './decode.ts';
import type { Document, Reference } from './document.ts';
import { decodedText, elementText } from './element-text.ts';
import { nameImage } from './images.ts';
import { markOf, markWikiLinks } from './link-marks.ts';
import { charactersBetween, decodePiece, type Markup, toByteOffsets } from './markup.ts';
import { type Outline, outlineOf } from './outline.ts';
import { plainPattern } from './plain-tags.ts';
import { parseRefresh, REFRESH_HOP_SECONDS, type Refresh } from './refresh.ts';
import { BLOCKS, LANDMARKS, MAY_START_REGION, Regions } from './regions.ts';
import { maySilence, SILENCING_ATTRIBUTE } from './silence.ts';
import { Tags } from './tags.ts';

const HEADINGS_KEPT = 3;
const MOST_SIGN_TEXT = 4000;
const EDITOR_RELATION = /^(?:EditURI|shortlink|https:\/\/api\.w\.org\/)$/i;

function plainTagsBeside(names: readonly string[]): RegExp {
  const closing = [...names, 'template', 'noscript', 'picture'];
  const opening = [...REFERRING_ELEMENTS, 'base', 'body', 'h1', 'h2', ...closing];
  const attributes = ['id', 'style', 'background', SILENCING_ATTRIBUTE];
  return plainPattern({ opening, closing, attributes, starts: MAY_START_REGION }, [...BLOCKS, 'html', 'head']);
}
const PLAIN_TAGS = plainTagsBeside(LANDMARKS);
/** Blocks are counted only inside one that started a region, to find its end. */
const PLAIN_IN_BLOCK = plainTagsBeside([...LANDMARKS, ...BLOCKS]);

/** For a robots meta tag or an X-Robots-Tag header. */
export const saysNoindex = (directives: string): boolean => /\b(?:noindex|none)\b/i.test(directives);

/** An HTML page after one quick pass: its links, and the facts that tell whether the slower `outline` is needed. */
export class Page implements Document {
  readonly type = 'page';
  /** What its offsets point into. It may be bytes, so search it only for ASCII, and `decodedSource` for anything else. */
  readonly source: string;
  readonly markup: Markup;
  readonly encoding: string;
  readonly references: Reference[] = [];
  readonly anchors: string[] = [];
  base: string | undefined;
  title: string | undefined;
  refresh: Refresh | undefined;
  canonical: string | undefined;
  /** The hrefs of the `<link>` elements that tell where its editor is, by `rel` in lower case. */
  headLinks: Record<string, string | undefined> | undefined;
  bodyClasses = '';
  /** Its og:url. */
  sharedUrl: string | undefined;
  /** Lines of `name=value` from its meta tags, body and scripts, by which the application that made it is recognised. */
  signs = '';
  readonly application: Application | undefined;
  noindex = false;
  asksPassword = false;
  hasScripts = false;
  /** Noted on the way, since searching the whole source for it would add a quarter to the time. */
  maySilence = false;
  readonly #headingStarts: Record<'h1' | 'h2', number[]> = { h1: [], h2: [] };
  readonly #regions = new Regions();
  readonly #images = new Map<string, Set<string>>();
  /** Where the references of the open `<picture>` start. */
  #picture: number | undefined;
  #decodedSource: string | undefined;
  #headingTexts: string[] | undefined;
  #outline: Outline | undefined;

  constructor({ source, encoding, isBytes = false }: Decoded & Markup, xml = false) {
    this.source = source;
    this.markup = { source, isBytes };
    this.encoding = encoding;
    const tags = new Tags(source);
    tags.isBytes = isBytes;
    tags.xml = xml;
    let templates = 0;
    let inNoscript = false;
    for (;;) {
      tags.contentEnd = this.#readPlainTags(tags.contentEnd, templates > 0);
      if (!tags.next()) break;
      this.maySilence ||= tags.name ? tags.has(SILENCING_ATTRIBUTE) : maySilence(source.slice(tags.start, tags.end));
      if (!templates) this.#regions.visit(tags);
      if (tags.name === 'template') {
        if (tags.closing) templates = Math.max(0, templates - 1);
        else {
          if (!templates) this.#visit(tags, inNoscript);
          // A declarative shadow root is shown, unlike any other template.
          if (templates || !tags.has('shadowrootmode')) templates++;
        }
      } else if (tags.name === 'noscript' && tags.closing) inNoscript = false;
      else if (tags.name === 'picture' && tags.closing) this.#picture = undefined;
      else if (!tags.closing && !templates) {
        inNoscript ||= tags.name === 'noscript';
        this.#visit(tags, inNoscript);
      }
    }
    this.application = applicationOf(this.signs);
    if (this.application) markWikiLinks(this.application, this.markup, this.references);
  }

  get decodedSource(): string {
    this.#decodedSource ??= decodePiece(this.source, this.markup.isBytes);
    return this.#decodedSource;
  }

  /** The first few top headings, wherever they stand. */
  get headingTexts(): string[] {
    const { h1, h2 } = this.#headingStarts;
    this.#headingTexts ??= [...h1, ...h2].map((start) => elementText(this.source, start, this.markup.isBytes));
    return this.#headingTexts;
  }

  /** Takes a second, slower pass. */
  get outline(): Outline {
    this.#outline ??= outlineOf(this.decodedSource);
    return this.#outline;
  }

  get builtByScript(): boolean {
    return this.hasScripts && this.hasAtMostLinks(2) && this.outline.isShell;
  }

  /** In characters, of which each takes at most three bytes. */
  isShorterThan(length: number): boolean {
    const size = this.source.length;
    return size < length || (size < 3 * length && charactersBetween(this.markup, 0, size) < length);
  }

  hasAtMostLinks(most: number): boolean {
    let links = 0;
    for (const { kind } of this.references) if (kind === 'link' && ++links > most) return false;
    return true;
  }

  textOf({ element }: Reference): string {
    return element < 0 ? '' : elementText(this.source, element, this.markup.isBytes);
  }

  /** Takes the plain links and ids from `from` on, and returns where the first other tag may start. */
  #readPlainTags(from: number, inTemplate: boolean): number {
    const { source, references, anchors } = this;
    const pattern = this.#regions.inBlock ? PLAIN_IN_BLOCK : PLAIN_TAGS;
    for (pattern.lastIndex = from; ; ) {
      const match = pattern.exec(source) as RegExpExecArray;
      const href = match[3];
      const id = match[6];
      if (href === undefined && id === undefined) return pattern.lastIndex;
      if (inTemplate) continue;
      this.#regions.leaveHead();
      if (href === undefined) anchors.push(id as string);
      else {
        const offset = pattern.lastIndex - (match[4] as string).length - href.length;
        references.push(newReference(href, 'link', offset, offset - (match[1] as string).length, this.#regions.current));
      }
    }
  }

  #addCss(css: string, offset: number): void {
    const next = this.references.length;
    cssReferences(css, offset, this.references);
    if (this.markup.isBytes && this.references.length > next) toByteOffsets(this.references.slice(next), css, offset);
  }

  #visit(tags: Tags, inNoscript: boolean): void {
    const id = tags.get('id');
    if (id) this.anchors.push(id);
    const next = this.references.length;
    tagReferences(tags, this.references);
    const first = this.references[next];
    const style = tags.get('style');
    if (style) this.#addCss(style, tags.offsetOf('style'));
    switch (tags.name) {
      case 'a': {
        const name = tags.get('name');
        if (name) this.anchors.push(name);
        const mark = first && markOf(tags);
        if (mark) first.mark = mark;
        break;
      }
      case 'picture':
        this.#picture = next;
        break;
      case 'img':
        nameImage(tags, this.references, this.#picture ?? next, this.#images);
        this.#picture = undefined;
        break;
      case 'link':
        nameImage(tags, this.references, next, this.#images);
        this.#visitLink(tags, first);
        break;
      case 'body':
        this.#addSign('body', id);
        this.bodyClasses ||= tags.get('class') ?? '';
        break;
      case 'h1':
      case 'h2':
        if (this.#headingStarts[tags.name].length < HEADINGS_KEPT) this.#headingStarts[tags.name].push(tags.start);
        break;
      case 'base':
        this.base ??= tags.get('href');
        break;
      case 'title':
        if (!tags.foreign)
          this.title ??= decodedText(this.source.slice(tags.end, Math.min(tags.contentEnd, tags.end + 2000)), tags.isBytes);
        break;
      case 'style':
        this.#addCss(decodePiece(this.source.slice(tags.end, tags.contentEnd), tags.isBytes), tags.end);
        break;
      case 'script':
        this.hasScripts = true;
        this.#addSign('script', tags.get('data-drupal-selector') ?? id ?? tags.get('class'));
        break;
      case 'input':
        this.asksPassword ||= tags.get('type')?.toLowerCase() === 'password';
        break;
      case 'meta':
        // Nearly every visitor runs scripts, so a meta tag in <noscript> does not apply.
        if (!inNoscript) this.#visitMeta(tags);
        break;
    }
    for (let at = next; at < this.references.length; at++) (this.references[at] as Reference).region = this.#regions.current;
  }

  #addSign(name: string | undefined, value: string | undefined): void {
    if (name && value && this.signs.length < MOST_SIGN_TEXT) this.signs += `${name.slice(0, 60)}=${value.slice(0, 60)}\n`;
  }

  #visitLink(tags: Tags, reference: Reference | undefined): void {
    const rel = tags.get('rel') ?? '';
    if (reference && /\bcanonical\b/i.test(rel)) this.canonical ??= reference.url;
    if (reference || !EDITOR_RELATION.test(rel)) return;
    this.headLinks ??= {};
    this.headLinks[rel.toLowerCase()] ??= tags.get('href');
  }

  #visitMeta(tags: Tags): void {
    const content = tags.get('content') ?? '';
    const name = (tags.get('name') ?? tags.get('property'))?.toLowerCase();
    this.#addSign(name, content);
    if (name === 'og:url') this.sharedUrl ??= content;
    if (name === 'robots') this.noindex ||= saysNoindex(content);
    if (this.refresh || tags.get('http-equiv')?.toLowerCase() !== 'refresh') return;
    this.refresh = parseRefresh(content);
    if (this.refresh?.url && this.refresh.seconds > REFRESH_HOP_SECONDS) {
      const offset = tags.offsetOf('content') + content.indexOf(this.refresh.url);
      this.references.push({ url: this.refresh.url, kind: 'meta', offset, element: -1 });
    }
  }
}
