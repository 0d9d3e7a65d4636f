// The wikis. Their scripts' settings name the page even to a visitor who may not edit it, and who so gets no edit link.
import type { Page } from '../html.ts';
import { onSite } from './addresses.ts';
import { BODY, GENERATED, type Layout, settingIn } from './layout.ts';

const asParameter = (name: string): string => encodeURIComponent(Buffer.from(name).toString()).replaceAll('%3A', ':');

/** A navigation box or a banner is written in a template, and not in the page. */
const MEDIAWIKI_ADDED = /(?:^|\s)(?:toc|navbox|vertical-navbox|sidebar|[aitcfo]mbox|mw-message-box)(?:\s|$)/;

export function mediaWikiLayout({ source, markup, headLinks }: Page, url: string): Layout | undefined {
  const api = onSite(headLinks?.edituri, url);
  if (!api?.includes('/api.php')) return undefined;
  const editor = (title: string): string =>
    `${api.slice(0, api.indexOf('api.php'))}index.php?title=${asParameter(title)}&action=edit`;
  const title = settingIn(markup, 'wgPageName');
  // A special page has no revision, and an old revision's links may be gone from the page.
  const isCurrent = /"wgCurRevisionId":\s?([1-9]\d*),\s?"wgRevisionId":\s?\1\b/.test(source);
  return {
    edit: title && isCurrent ? editor(title) : undefined,
    partOf({ id, classes, parent }) {
      if (id === 'p-navigation') return { is: 'edited', edit: editor('MediaWiki:Sidebar') };
      if (parent?.id === 'mw-content-text' && classes.includes('mw-parser-output')) return BODY;
      return MEDIAWIKI_ADDED.test(classes) ? GENERATED : undefined;
    },
  };
}

export function dokuWikiLayout({ source, markup, references }: Page, url: string): Layout | undefined {
  const settings = source.indexOf('var JSINFO');
  const script = onSite(references.find(({ url }) => url.includes('lib/exe/js.php'))?.url, url);
  const page = settings >= 0 && settingIn(markup, 'ACT', settings) === 'show' && settingIn(markup, 'id', settings);
  if (!page || !script?.includes('/lib/exe/') || /[?&]rev=\d/.test(url)) return undefined;
  return {
    edit: `${script.slice(0, script.indexOf('/lib/exe/'))}/doku.php?id=${asParameter(page)}&do=edit`,
    partOf({ id, classes }) {
      if (id === 'dw__toc' || classes.includes('plugin_include_content')) return GENERATED;
      return /^(?:page|dw-content)(?:\s|$)/.test(classes) ? BODY : undefined;
    },
  };
}
