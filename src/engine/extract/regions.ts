// Which part of a page a tag stands in, from landmark elements, roles, and the class names and ids that themes use.
import type { Region } from '../../model/vocabulary.ts';
import { ANY_VALUE } from './plain-tags.ts';
import type { Tags } from './tags.ts';

/** `article` is any content with a header, a footer and asides of its own. */
type Role = Region | 'article';

const BY_ELEMENT = new Map<string, Role>([
  ['main', 'content'],
  ['article', 'article'],
  ['section', 'article'],
  ['nav', 'menu'],
  ['header', 'header'],
  ['footer', 'footer'],
  ['aside', 'sidebar'],
]);
const BY_ROLE = new Map<string, Role>([
  ['main', 'content'],
  ['navigation', 'menu'],
  ['menu', 'menu'],
  ['menubar', 'menu'],
  ['banner', 'header'],
  ['contentinfo', 'footer'],
  ['complementary', 'sidebar'],
  ['comment', 'comment'],
]);

const PREFIX =
  '(?:site|global|main|primary|secondary|top|bottom|left|right|side|sub|page|mega|mobile|app|docs?|md|vp|td|sphinx|nav|region|theme-doc|wp-block|elementor-location)';
const SUFFIX = '(?:area|bar|wrap|wrapper|container|inner|links|widgets|main|top|bottom|left|right|primary|secondary|first|\\d)';
/** Whole names only: `has-sidebar` is on the whole page, and `card-header` is content. */
const named = (words: string): RegExp => new RegExp(`(?:^|\\s)(?:${PREFIX}[-_]?)?(?:${words})(?:[-_]?${SUFFIX})?(?:\\s|$)`, 'i');

const BY_NAME: readonly (readonly [RegExp, Region])[] = [
  [/(?:^|\s)(?:comment|comments?[-_]?(?:list|body|content|text)|wp-block-comment-template)(?:\s|$)/i, 'comment'],
  [named('footer|colophon'), 'footer'],
  [named('sidebar|widget-area|mw-panel'), 'sidebar'],
  [named('nav|navbar-nav|navigation|menu|breadcrumbs?'), 'menu'],
  [named('header|masthead'), 'header'],
];
const CONTENT_ID = /^(?:content|main|main-content)$/;
const OF_THE_SITE = /(?:^|\s)(?:site|global)[-_]?(?:header|footer)/i;
/** Every name above holds one of these, so most tags are passed over without being read. */
const HINT = '[Nn]av|[Mm]enu|[Hh]eader|[Ff]ooter|[Ss]ide[Bb]ar|[Cc]omment|[Bb]readcrumb|widget-area|masthead|colophon|mw-panel';
const HAS_HINT = new RegExp(HINT);

/** Their end tags are required, unlike those of `<p>`, `<li>` and `<td>`. */
export const BLOCKS = ['div', 'ul', 'ol', 'table'];
export const LANDMARKS = [...BY_ELEMENT.keys()];
/** Matches after the `<` of a plainly written block that may start a region. */
export const MAY_START_REGION = `(?:${BLOCKS.join('|')})(?: [a-z-]+${ANY_VALUE}){0,12}? (?:role=|class=(?:"[^"]*?|'[^']*?|[^ "'>]*?)(?:${HINT}))`;

const IN_HEAD = new Set(['', 'html', 'head', 'title', 'base', 'meta', 'link', 'style', 'script', 'noscript', 'template']);
/** How many unclosed elements an end tag may close, so that stray end tags cost no more than any other. */
const MOST_UNCLOSED = 32;

interface Open {
  name: string;
  region: Region;
  /** What holds it: a header there is not the page's. An aside in `main` still is the page's sidebar. */
  within: 'page' | 'main' | 'article';
  /** It is, or is inside, a block that started a region. */
  inBlock: boolean;
}
const PAGE: Open = { name: '', region: 'content', within: 'page', inBlock: false };

function roleByName(tags: Tags, outer: Open): Role | undefined {
  const classes = tags.get('class') ?? '';
  // Generators make a section's id from its heading, which may well be "Comments" or "Menu".
  const id = tags.name === 'section' || classes.includes('section') ? '' : (tags.get('id') ?? '');
  if (outer.region !== 'content' && CONTENT_ID.test(id)) return outer.region === 'sidebar' ? 'content' : undefined;
  if (!HAS_HINT.test(classes) && !HAS_HINT.test(id)) return undefined;
  const names = `${id} ${classes}`.slice(0, 500);
  const region = BY_NAME.find(([pattern]) => pattern.test(names))?.[1];
  const isOwnEdge = (region === 'header' || region === 'footer') && outer.within !== 'page' && !OF_THE_SITE.test(names);
  return isOwnEdge ? undefined : region;
}

function roleOf(tags: Tags, outer: Open): Role | undefined {
  const byElement = BY_ELEMENT.get(tags.name);
  if (byElement === 'content') return byElement;
  const byRole = BY_ROLE.get(tags.get('role') ?? '');
  if (byRole && byRole !== 'menu') return byRole;
  const stated = roleByName(tags, outer) ?? byRole;
  if (stated) return stated;
  if (byElement === 'sidebar') return outer.within === 'article' ? undefined : byElement;
  return (byElement === 'header' || byElement === 'footer') && outer.within !== 'page' ? undefined : byElement;
}

/** The outer region holds, so a footer's menu is the footer. A header gives way, and the main content overrides all. */
function regionInside(outer: Region, role: Role | undefined): Region {
  if (role === undefined || role === 'article') return outer;
  return role === 'content' || outer === 'content' || outer === 'header' ? role : outer;
}

/** Follows a page's tags. It must see every landmark and `MAY_START_REGION`, and while `inBlock` every block too. */
export class Regions {
  readonly #open: Open[] = [];
  #top = PAGE;
  #inHead = true;

  /** What `<head>` refers to belongs to the template, and counts as the header. */
  get current(): Region {
    return this.#inHead ? 'header' : this.#top.region;
  }

  get inBlock(): boolean {
    return this.#top.inBlock;
  }

  /** For a tag that is not visited, and that cannot stand in `<head>`. */
  leaveHead(): void {
    this.#inHead = false;
  }

  visit(tags: Tags): void {
    const { name } = tags;
    this.#inHead &&= IN_HEAD.has(name);
    if (name === 'a') return;
    const isBlock = BLOCKS.includes(name);
    if (!isBlock && !BY_ELEMENT.has(name)) return;
    if (tags.closing) this.#close(name, isBlock);
    else if (!(tags.selfClosing && tags.xml)) this.#enter(tags, isBlock);
  }

  #enter(tags: Tags, isBlock: boolean): void {
    const outer = this.#top;
    const role = roleOf(tags, outer);
    const region = regionInside(outer.region, role);
    if (isBlock && !outer.inBlock && region === outer.region) return;
    const within = role === 'content' ? 'main' : role === 'article' ? 'article' : outer.within;
    this.#top = { name: tags.name, region, within, inBlock: isBlock || outer.inBlock };
    this.#open.push(this.#top);
  }

  #close(name: string, isBlock: boolean): void {
    if (isBlock && !this.#top.inBlock) return;
    const open = this.#open;
    const lowest = Math.max(0, open.length - MOST_UNCLOSED);
    let at = open.length - 1;
    while (at >= lowest && open[at]?.name !== name) at--;
    if (at >= lowest) open.length = at;
    // It ends a block around the region, whose own end tag is missing.
    else if (name === 'div' || name === 'table') while (open.at(-1)?.inBlock) open.pop();
    this.#top = open.at(-1) ?? PAGE;
  }
}
