// What a page's markup says of one of its links, apart from where it leads.
import { type Application, CONFLUENCE, DOKUWIKI, isRedLink, MEDIAWIKI } from '../../sites/applications.ts';
import type { Mark, Reference } from './document.ts';
import { decodePiece, type Markup } from './markup.ts';
import { Tags } from './tags.ts';

/** Rails, Turbo, Yii and htmx send these links by script, with another method than GET or after a question. */
const METHODS = ['data-method', 'data-turbo-method'];
const SUBMITS = ['data-confirm', 'data-turbo-confirm', 'hx-post', 'hx-put', 'hx-patch', 'hx-delete'];

const submits = (tags: Tags): boolean | undefined =>
  METHODS.some((name) => (tags.get(name) ?? 'get').toLowerCase() !== 'get') ||
  SUBMITS.some((name) => tags.has(name)) ||
  tags.get('onclick')?.includes('confirm(');

/** The mark of the `<a>` that `tags` is at. */
export function markOf(tags: Tags): Mark | undefined {
  // Most links have only href, class and title, and one comparison passes those.
  if (tags.longestAttributeName > 'title'.length && submits(tags)) return 'submits';
  const rel = tags.get('rel');
  // In a comment, nofollow is about who wrote the link, not about what it leads to.
  return rel && /nofollow/i.test(rel) && !/ugc/i.test(rel) ? 'nofollow' : undefined;
}

function hasClass(source: string, { element }: Reference, name: string): boolean {
  const tags = new Tags(source, element);
  return tags.next() && (tags.get('class') ?? '').split(' ').includes(name);
}

/** The toolbox shows what the namespace of special pages is called in this wiki's language. */
const SPECIAL_NAMESPACE =
  /id="t-(?:whatlinkshere|specialpages)"[^>]{0,200}>\s*<a [^>]{0,200}?href="[^"]{0,200}?[/=]([^/=:"&]{1,200}):/;

/** A red link in the skin, such as the tab of an empty talk page, was not written by an editor and is not broken. */
function markMediaWiki({ source, isBytes }: Markup, links: readonly Reference[]): void {
  const start = source.indexOf('id="mw-content-text"');
  const end = source.indexOf('class="printfooter"', start);
  const special = decodePiece(SPECIAL_NAMESPACE.exec(source)?.[1] ?? '', isBytes);
  for (const link of links) {
    const { url, offset } = link;
    const isWritten = offset > start && (end < 0 || offset < end);
    if (isRedLink(url) || hasClass(source, link, 'new')) link.mark = isWritten ? 'unwritten' : 'view';
    else if (special && special !== 'Special' && (url.includes(`/${special}:`) || url.includes(`=${special}:`)))
      link.mark = 'view';
  }
}

function markDokuWiki({ source }: Markup, links: readonly Reference[]): void {
  for (const link of links) {
    // A missing image is reported itself, and its link to a detail view has this class too.
    if (hasClass(source, link, 'wikilink2') && !hasClass(source, link, 'media')) link.mark = 'unwritten';
  }
}

function markConfluence({ source }: Markup, links: readonly Reference[]): void {
  for (const link of links) if (hasClass(source, link, 'createlink')) link.mark = 'unwritten';
}

const WIKIS = new Map([
  [MEDIAWIKI, markMediaWiki],
  [DOKUWIKI, markDokuWiki],
  [CONFLUENCE, markConfluence],
]);

export function markWikiLinks(application: Application, markup: Markup, references: readonly Reference[]): void {
  WIKIS.get(application)?.(
    markup,
    references.filter(({ kind, element }) => kind === 'link' && element >= 0),
  );
}
