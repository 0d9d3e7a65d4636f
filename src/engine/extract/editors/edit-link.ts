// A page with an "Edit this page" link, as docs generators make.
import type { Reference } from '../document.ts';
import type { Page } from '../html.ts';
import { onSiteOrRepository } from './addresses.ts';
import { attributeOf } from './elements.ts';
import { BODY, GENERATED, type Layout } from './layout.ts';

/** Some generators link to the file's view in its repository, and not to the editor. */
const MAY_BE_EDITOR = /edit|\/(?:blob|tree|src)\/|\/_git\//i;
const SAYS_EDIT =
  /^\W*(?:edit(?: this)?(?: (?:page|article|doc|document|file|source))?(?: (?:on|in) \w+(?: \w+)?)?|suggest (?:an edit|edits|changes)(?: to this page)?|(?:help )?improve this (?:page|doc|article))\W*$/i;
/** For other languages, the classes of Docusaurus, VitePress, Docsy, Furo and others. */
const EDIT_CLASS = /edit[-_]?(?:this[-_]page|page|link|on[-_]git)|page-meta[-_]+edit/i;
const PAGE_FILE = /\.(?:mdx?|markdown|mdoc|rst|adoc|qmd|rmd|ipynb|html?|txt|org)(?:[?&#]|$)/i;
const MAIN = /<main[\s>]|<(?:div|section)\s[^<>]{0,500}?role=["']?main\b/i;
/** What a theme puts around the text, and what is made from docstrings or from other pages. */
const ADDED =
  /(?:^|\s)(?:breadcrumbs?|pagination|pager|prev-next\S*|page-?meta\S*|td-page-meta\S*|section-index|td-blog-posts|list-unstyled|feedback\S*|md-source-file|doc-object|toctree-wrapper|\S*sidebar|\S*toc)(?:\s|$)/;

function isEditLink(page: Page, link: Reference): boolean {
  const { url, kind, element, region } = link;
  if (kind !== 'link' || element < 0 || region === 'comment' || !MAY_BE_EDITOR.test(url)) return false;
  const attribute = (name: string): string => attributeOf(page.source, element, name) ?? '';
  const rel = attribute('rel');
  if (/\bugc\b/.test(rel)) return false;
  if (/(?:^|\s)edit(?:\s|$)/.test(rel)) return true;
  const text = page.textOf(link);
  // "Edit" alone may be about anything, such as a profile.
  if (SAYS_EDIT.test(text)) return text.includes(' ') || PAGE_FILE.test(url);
  return PAGE_FILE.test(url) && EDIT_CLASS.test(`${attribute('class')} ${attribute('id')}`);
}

/** Most links of a docs site are relative, and no edit link is. */
const isRooted = ({ url }: Reference): boolean =>
  url.charCodeAt(0) === 47 || (url.charCodeAt(0) === 104 && url.startsWith('http'));

/** The page's only article, if that has the title. Otherwise its main element. */
function contentStartOf(source: string): number | undefined {
  const article = source.indexOf('<article');
  const isOnly = article >= 0 && !source.includes('<article', article + 1);
  if (isOnly && source.slice(article, source.indexOf('</article', article)).includes('<h1')) return article;
  const main = source.search(MAIN);
  return main < 0 ? undefined : main;
}

export function editLinkLayout(page: Page, url: string): Layout | undefined {
  const found = page.references.filter((link) => isRooted(link) && isEditLink(page, link));
  if (!found.length) return undefined;
  const links = new Set(found);
  const editors = new Set(found.flatMap((link) => onSiteOrRepository(link.url, url) ?? []));
  // With several, nothing says which is the page's own.
  if (editors.size !== 1) return undefined;
  const root = contentStartOf(page.source);
  if (root === undefined) return undefined;
  return {
    edit: [...editors][0],
    root,
    partOf({ name, start, classes }) {
      if (start === root) return BODY;
      return name === 'nav' || name === 'footer' || ADDED.test(classes) ? GENERATED : undefined;
    },
    isGenerated: (reference) => links.has(reference),
  };
}
