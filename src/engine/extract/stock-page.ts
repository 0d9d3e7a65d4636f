// Recognises a server's or a host's stock page. An article about one has a site's menu around it, or much more text.
import { STOCK_PAGES, type StockPage } from '../../sites/stock-pages.ts';
import { hostOf, pathOf } from '../../util/url-parts.ts';
import type { Page } from './html.ts';

const MOST_OWN_LINKS = 6;
const MOST_SOURCE = 300_000;
const TEXT = { short: 800, long: 6000, opening: 300 };
const ANY_NAME = new RegExp(STOCK_PAGES.map(({ names }) => names.source).join('|'), 'i');
/** As in "This store is unavailable for pickups". */
const GOES_ON =
  /^ (?!(?:by|due|because|and|or|until|as|since|pending|at|in accordance|por|par|pour|per|da)\b|for (?:non|(?:a )?viol|abus|exceed|now))[a-z]/;
const TITLE_SEPARATOR = /\s[-–—]\s|[|·•]|::/;

/** Without `url`, only relative links count as the site's own. */
function hasMenu({ references }: Page, url: string | undefined): boolean {
  const host = url && `//${hostOf(url)}/`;
  let links = 0;
  for (const { kind, url: href } of references) {
    if (kind !== 'link' || (/^(?:[a-z]+:|\/\/|#)/i.test(href) && !(host && href.includes(host)))) continue;
    if (++links > MOST_OWN_LINKS) return true;
  }
  return false;
}

const hasName = (titles: readonly string[], names: RegExp): boolean =>
  titles.some(
    (title) =>
      names.test(title) || (TITLE_SEPARATOR.test(title) && title.split(TITLE_SEPARATOR).some((part) => names.test(part.trim()))),
  );

/** As /help/account-suspended is for a page titled "Account suspended". */
function isArticleAddress(url: string, title: string): boolean {
  const words = (title.split(TITLE_SEPARATOR)[0] as string).toLowerCase().match(/[a-z\d]+/g) ?? [];
  const [, ...names] = pathOf(url).toLowerCase().split('/').filter(Boolean);
  return words.length > 1 && names.some((name) => words.every((word) => name.includes(word)));
}

/** Whether the text opens with such a sentence, and does not merely quote one or mention it within another. */
function states(text: string, { says, saysNoMore }: StockPage): boolean {
  for (const { index, 0: found } of text.matchAll(says)) {
    if (index > TEXT.opening) break;
    if (saysNoMore && GOES_ON.test(text.slice(index + found.length))) continue;
    const [, before = '', apology] = /^(.*?)((?:we(?: are|['’]re) )?sorry(?:, but|,)? )?$/is.exec(text.slice(0, index)) ?? [];
    const startsSentence = /(?:^|[.!] )$/.test(before) || /^\p{Lu}/u.test(apology ?? found);
    if (startsSentence && !/["'“‘„«] ?$/.test(before)) return true;
  }
  return false;
}

/** With `readsText` false, the slow pass for the outline is made only for a page that has a stock page's name. */
export function stockPageOf(page: Page, readsText: boolean, url?: string): StockPage | undefined {
  const title = page.title ?? '';
  if (!readsText && !hasName([title, page.headingTexts[0] ?? ''], ANY_NAME)) return undefined;
  if (page.asksPassword || hasMenu(page, url) || !page.isShorterThan(MOST_SOURCE)) return undefined;
  if (url && isArticleAddress(url, title)) return undefined;
  return STOCK_PAGES.find((stock) => {
    const { names, mayBeLong } = stock;
    // The outline's headings are the visible ones.
    const { text, headings, isForm, isShell, hasPlayer } = page.outline;
    if (isShell || (hasPlayer && !text)) return false;
    const isNamed = hasName([title, ...headings.slice(0, 1)], names);
    if (text.length < TEXT.short) return isNamed || (!isForm && states(text, stock));
    if (!mayBeLong || text.length > TEXT.long) return false;
    const isRoot = url === undefined || /^\/(?:index\.\w+)?$/.test(pathOf(url));
    return isRoot ? isNamed || states(text, stock) : isNamed && states(text, stock);
  });
}
