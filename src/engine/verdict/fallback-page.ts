// A static host has no file for an application's routes, so the application is made its 404 page, and then shows the route.
import type { Answer, Cause, Outcome } from '../../model/outcome.ts';
import { stableHashOf } from '../../util/hash.ts';
import { declaredContent } from '../extract/content-type.ts';
import { markupOf } from '../extract/decode.ts';
import { Page } from '../extract/html.ts';
import { mayDrawRoutes } from './home-copy.ts';
import { errorPhraseIn } from './soft-404.ts';

export const APPLICATION_AS_404: Cause = {
  reason: 'needs-browser',
  evidence: "The server answered 404 with the site's application, which may still show the page in a browser.",
};

export const NOT_IN_APPLICATION: Cause = {
  reason: 'not-found',
  evidence: "The server answered 404 with the site's application, and in a browser that has no such page.",
};

export const isApplicationAs404 = ({ reason, status }: Outcome): boolean => reason === 'needs-browser' && status === 404;

const MOST_BYTES = 200 * 1024;
const LONGEST_BOUNCE = 3000;
/** The framework has looked for the route on the server, and found none. */
const RENDERED_ERROR = /__next_error__|NEXT_NOT_FOUND|NEXT_HTTP_ERROR_FALLBACK|["']?status(?:Code)?["']?\s*:\s*404\b/;
const NAVIGATES = /\b(?:location|l)\.(?:replace|assign)\(|\blocation(?:\.href)?\s*=(?!=)/;
const READS_ROUTE = /\.pathname\b|[=,+(]\s*(?:window\.|document\.)?location\.href\b(?!\s*=)/;

export interface Fallback {
  /** It hands the route to the home page, as the 404 page of github.com/rafgraph/spa-github-pages does. */
  bounces: boolean;
  /** Of an empty page. One with content counts only if it is a copy of the home page. */
  scripts: string[];
  hash?: number;
}

/** The addresses of the scripts that a page loads, apart from those that count visits. */
export function scriptsOf(url: string, { references, base = '' }: Page): string[] {
  const from = URL.parse(base, url)?.href ?? url;
  return references.flatMap((reference) => {
    const script = reference.kind === 'script' ? URL.parse(reference.url, from)?.href : undefined;
    return script && !/analytics|gtag|googletagmanager|plausible|matomo|cdn-cgi|cloudflareinsights/i.test(script) ? script : [];
  });
}

/** One short script reads the route and leaves the page, or stores the route for a refresh to leave it. */
const bounces = ({ source, refresh }: Page): boolean =>
  source
    .split(/<script/i)
    .slice(1)
    .map((rest) => rest.split(/<\/script/i, 1)[0] as string)
    .some((script) => script.length < LONGEST_BOUNCE && READS_ROUTE.test(script) && (refresh?.url || NAVIGATES.test(script)));

/** Undefined for a 404 page that says what it is. */
export function fallbackIn(url: string, { headers, body }: Answer): Fallback | undefined {
  const type = headers['content-type'];
  if (body.length > MOST_BYTES || declaredContent(type) !== 'page' || !body.includes('<script')) return undefined;
  const page = new Page(markupOf(body, type));
  const { source } = page;
  const { text } = page.outline;
  if (errorPhraseIn([text.slice(0, 1000)])) return undefined;
  const isEmpty = text.length < 50 && page.hasAtMostLinks(2);
  if (isEmpty && bounces(page)) return { bounces: true, scripts: [] };
  const saysMissing = page.noindex || RENDERED_ERROR.test(source) || errorPhraseIn([page.title ?? '', ...page.headingTexts]);
  if (saysMissing || !mayDrawRoutes(page)) return undefined;
  // SvelteKit has no mount point, and imports its modules from an inline script.
  const isShell = page.builtByScript || (isEmpty && source.includes('__sveltekit'));
  return { bounces: false, scripts: isShell ? scriptsOf(url, page) : [], hash: stableHashOf(source) };
}
