// A page's own content, without its menus, footers and banners.
import { decodeHTML } from 'entities/decode';
import { elementText } from './element-text.ts';
import { Tags } from './tags.ts';

export interface Outline {
  /** Its own prose, without the text of links. Cut off once there is plainly enough. */
  text: string;
  /** The visible headings of the highest rank: those of its own content, or else those in a header. */
  headings: string[];
  /** A lower heading that directly follows the first of those. */
  subheading: string | undefined;
  /** It has a field to fill in, other than a search box. */
  isForm: boolean;
  hasPlayer: boolean;
  /** It shows next to nothing until a script has run. */
  isShell: boolean;
}

const ENOUGH_TEXT = 20_000;
const BOILERPLATE = new Set(['nav', 'header', 'footer', 'aside', 'dialog', 'select', 'button', 'noscript', 'template', 'svg']);
const BOILERPLATE_ROLE = /^(?:navigation|banner|contentinfo|complementary|search|dialog|alertdialog|menu|menubar)$/i;
const BOILERPLATE_NAME =
  /(?:^|\s)(?:(?:site|main|top|global|primary|mega|page)[-_]?)?(?:nav|navbar|navigation|menu|header|masthead|footer|colophon|sidebar|breadcrumbs?|widget|newsletter|cookies?|consent)(?:[-_](?:area|bar|banner|notice|wrapper|container|content))?(?:\s|$)/i;
const BLOCKS = new Set(['div', 'section', 'ul', 'ol', 'form', 'table']);
const PLAYERS = new Set(['video', 'audio', 'iframe', 'object', 'embed']);
const MOUNT_POINT = /^(?:root|app|main|__next|__nuxt|___gatsby|svelte|q-app|application|[\w-]+-(?:root|app))$/i;
const ANALYTICS = /googletagmanager|google-analytics|gtag|plausible|matomo|cloudflareinsights|cdn-cgi|analytics|jquery/i;

const isHidden = (tags: Tags): boolean =>
  BLOCKS.has(tags.name) && (tags.has('hidden') || /display\s*:\s*none/i.test(tags.get('style') ?? ''));

function isBoilerplate(tags: Tags, inContent: boolean): boolean {
  // An article's own header holds its heading.
  if (BOILERPLATE.has(tags.name)) return !(inContent && tags.name === 'header') && !(tags.name === 'svg' && tags.selfClosing);
  if (!BLOCKS.has(tags.name)) return false;
  if (isHidden(tags) || BOILERPLATE_ROLE.test(tags.get('role') ?? '')) return true;
  return BOILERPLATE_NAME.test(`${tags.get('id') ?? ''} ${tags.get('class') ?? ''}`.slice(0, 500));
}

function isField(tags: Tags): boolean {
  if (tags.name !== 'input') return tags.name === 'textarea';
  return (
    !/^(?:hidden|search|submit|button)$/i.test(tags.get('type') ?? '') && !/^(?:q|s|search|query)$/i.test(tags.get('name') ?? '')
  );
}

interface Heading {
  rank: number;
  start: number;
}

function noteHeading({ name, closing, start }: Tags, into: Heading[]): void {
  if (!closing && /^h[1-3]$/.test(name) && into.length < 50) into.push({ rank: Number(name[1]), start });
}

/** A heading that is a link names another page, as the entries of an archive do. */
function ownText(source: string, { start }: Heading): string {
  const isLink = /^<[^>]*>\s*(?:<(?!a\s)[^>]*>\s*)?<a\s[^>]*\bhref=(?!["']?#)[^>]*>\s*(?:<[^/>][^>]*>\s*)?[^<\s]/i;
  return isLink.test(source.slice(start, start + 1000)) ? '' : elementText(source, start);
}

function topHeadings(source: string, headings: Heading[]): Pick<Outline, 'headings' | 'subheading'> {
  const top = Math.min(...headings.map(({ rank }) => rank));
  const next = headings[headings.findIndex(({ rank }) => rank === top) + 1];
  return {
    headings: headings
      .filter(({ rank }) => rank === top)
      .slice(0, top === 1 ? 3 : 1)
      .map((heading) => ownText(source, heading)),
    subheading: next && ownText(source, next),
  };
}

export function outlineOf(source: string): Outline {
  const tags = new Tags(source);
  const [ownHeadings, headerHeadings]: [Heading[], Heading[]] = [[], []];
  const seen = { isForm: false, plays: false, appScript: false, script: false, mountPoint: false };
  let text = '';
  let skipped: { name: string; depth: number; hidden: boolean } | undefined;
  let inContent = false;
  let inLink = false;

  for (let from = 0; text.length < ENOUGH_TEXT; from = tags.contentEnd) {
    const more = tags.next();
    if (!skipped && !inLink) {
      const piece = source.slice(from, more || tags.start >= from ? tags.start : source.length).trim();
      if (piece) text += `${piece.slice(0, ENOUGH_TEXT).replace(/\s+/g, ' ')} `;
    }
    if (!more) break;
    const { name, closing } = tags;
    if (name === 'script' && !closing) {
      seen.script = true;
      const src = tags.get('src');
      seen.appScript ||= tags.get('type') === 'module' || (src !== undefined && !ANALYTICS.test(src));
    }
    // Boilerplate that is never closed, or that wraps everything, must not hide the content.
    if ((name === 'main' && !skipped?.hidden) || (name === 'article' && !skipped)) {
      inContent = !closing;
      skipped = undefined;
    }
    if (skipped) {
      if (!skipped.hidden) noteHeading(tags, headerHeadings);
      if (name === skipped.name) skipped.depth += closing ? -1 : 1;
      if (!skipped.depth) skipped = undefined;
    } else if (name === 'a') inLink = !closing && tags.has('href');
    else if (closing) inLink &&= name !== 'p' && name !== 'li' && name !== 'div';
    else if (isBoilerplate(tags, inContent))
      skipped = { name, depth: 1, hidden: isHidden(tags) || ['dialog', 'template', 'noscript'].includes(name) };
    else {
      noteHeading(tags, ownHeadings);
      seen.plays ||= PLAYERS.has(name);
      seen.isForm ||= isField(tags);
      seen.mountPoint ||= name.includes('-') || (name === 'div' && MOUNT_POINT.test(tags.get('id')?.slice(0, 100) ?? ''));
    }
  }

  const own = decodeHTML(text).trim();
  return {
    text: own,
    ...topHeadings(source, ownHeadings.length ? ownHeadings : headerHeadings),
    isForm: seen.isForm,
    hasPlayer: seen.plays,
    isShell: seen.mountPoint ? seen.script && own.length < 150 : seen.appScript && !seen.isForm && /^(?:loading\W*)?$/i.test(own),
  };
}
