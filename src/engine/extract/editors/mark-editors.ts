// Gives each reference of a page the address of the editor that holds it, where the page shows which that is.
import { isTemplate } from '../../../model/faults.ts';
import { DOKUWIKI, MEDIAWIKI } from '../../../sites/applications.ts';
import type { Page } from '../html.ts';
import { drupalLayout } from './drupal.ts';
import { editLinkLayout } from './edit-link.ts';
import { type Element, elementsOf } from './elements.ts';
import { GENERATED, type Layout } from './layout.ts';
import { dokuWikiLayout, mediaWikiLayout } from './wikis.ts';
import { wordPressLayout } from './wordpress.ts';

/** What holds inside an element. */
interface Scope {
  /** The editor of the post that it is in. */
  post?: string;
  edit?: string;
  /** The body that it is in, if that is in no post. */
  body?: Element;
}

const OUTSIDE: Scope = {};

function layoutOf(page: Page, url: string): Layout | undefined {
  if (page.application === MEDIAWIKI) return mediaWikiLayout(page, url);
  if (page.application === DOKUWIKI) return dokuWikiLayout(page, url);
  return wordPressLayout(page, url) ?? drupalLayout(page, url) ?? editLinkLayout(page, url);
}

function scopeIn(element: Element, outer: Scope, layout: Layout): Scope {
  const part = element.name === 'form' ? GENERATED : layout.partOf(element);
  switch (part?.is) {
    case 'edited':
      return { edit: part.edit };
    case 'post':
      return { post: part.edit };
    case 'generated':
      return OUTSIDE;
    case 'body':
      return outer.post ? { post: outer.post, edit: outer.post } : outer.body || outer.edit ? outer : { body: element };
    default:
      return outer;
  }
}

const lengthOf = (element: Element | undefined): number => (element ? element.end - element.start : 0);

/** Themes give a teaser's text the classes of a body, so the page's own is the longest, and is so only if no post has it. */
function ownBodyOf(scopes: Iterable<Scope>, { edit }: Layout): Element | undefined {
  let longest: Element | undefined;
  for (const scope of scopes) {
    if (scope.post && scope.edit === edit) return undefined;
    if (lengthOf(scope.body) > lengthOf(longest)) longest = scope.body;
  }
  return longest;
}

export function markEditors(page: Page, url: string): void {
  const layout = /^https?:/.test(url) ? layoutOf(page, url) : undefined;
  if (!layout) return;
  const elements = elementsOf(page.markup, layout.root);
  const scopes = new Map<Element | undefined, Scope>();
  for (const element of elements) scopes.set(element, scopeIn(element, scopes.get(element.parent) ?? OUTSIDE, layout));
  const ownBody = ownBodyOf(scopes.values(), layout);

  let next = 0;
  let inner: Element | undefined;
  for (const reference of page.references) {
    const { offset, region } = reference;
    while ((elements[next]?.start ?? Infinity) <= offset) inner = elements[next++];
    while (inner && inner.end <= offset) inner = inner.parent;
    const { post, edit, body } = scopes.get(inner) ?? OUTSIDE;
    const inBody = body && body === ownBody ? layout.edit : post && edit;
    // A menu inside a body, such as the way to the next post, is the theme's.
    const written = inBody ? (isTemplate(region) ? undefined : inBody) : edit;
    const editor = written ?? (post && layout.isOfPost?.(reference) ? post : undefined);
    if (editor && !layout.isGenerated?.(reference)) reference.edit = editor;
  }
}
