import sax from 'sax';
import type { Decoded } from './decode.ts';
import type { Document, Reference } from './document.ts';

const DEEPEST = 100;
const PIECE = 16 * 1024;

function xmlEntries(source: string): { references: Reference[]; root: string | undefined } {
  const parser = sax.parser(false, { lowercase: true });
  const references: Reference[] = [];
  let root: string | undefined;
  let entry: Reference | undefined;
  let loc = 'loc';
  let depth = 0;
  parser.onerror = () => parser.resume();
  parser.onopentag = ({ name }) => {
    depth++;
    if (!root) {
      root = name.replace(/^.*:/, '');
      // Under another prefix, such as image:loc, it is an extension's.
      loc = `${name.slice(0, -root.length)}loc`;
    }
    entry = name === loc ? { url: '', kind: 'link', offset: parser.position, element: -1 } : undefined;
  };
  parser.ontext = parser.oncdata = (text) => {
    if (entry) entry.url += text;
  };
  parser.onclosetag = () => {
    depth--;
    if (entry?.url.trim()) references.push({ ...entry, url: entry.url.trim() });
    entry = undefined;
  };
  // Each stray end tag costs the parser as much as the nesting is deep.
  for (let at = 0; at < source.length && depth < DEEPEST; at += PIECE) parser.write(source.slice(at, at + PIECE));
  return { references, root: depth < DEEPEST ? root : undefined };
}

/** Reads an XML sitemap, a sitemap index or a plain list of URLs. Anything else is no sitemap. */
export function readSitemap({ source, encoding }: Decoded): Document | undefined {
  const sitemap = { type: 'sitemap', source, encoding, textOf: (): string => '' } as const;
  if (source.trimStart().startsWith('<')) {
    const { references, root } = xmlEntries(source);
    return root === 'urlset' || root === 'sitemapindex'
      ? { ...sitemap, references, type: root === 'urlset' ? 'sitemap' : 'sitemap-index' }
      : undefined;
  }
  const references = lineReferences(source, /^[ \t]*(https?:\/\/.*)/gim, 'link');
  return references.length ? { ...sitemap, references } : undefined;
}

/** The sitemaps that a robots.txt names. */
export function readRobotsSitemaps({ source, encoding }: Decoded): Document {
  const references = lineReferences(source, /^[ \t]*sitemap[ \t]*:[ \t]*([^\s#]+)/gim, 'meta');
  return { type: 'sitemap-index', source, encoding, references, textOf: () => '' };
}

function lineReferences(source: string, line: RegExp, kind: Reference['kind']): Reference[] {
  return Array.from(source.matchAll(line), ({ 0: whole, 1: url = '', index }) => ({
    url: url.trim(),
    kind,
    offset: index + whole.length - url.length,
    element: -1,
  }));
}
