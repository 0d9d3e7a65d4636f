// Runs the engine in this process. 127.0.0.x stands for the public web, and the rest of loopback for a private network.
import { runCheck } from '../../src/engine/run.ts';
import { linksTo, serveSite } from './site.ts';

export const PUBLIC = '127.0.0.0/24';

/** The report, with `link(path)` and `said(path)` to look into it. */
export async function crawl(start, options = {}, harness = {}) {
  const starts = [start.url ?? start].flat();
  const report = await runCheck(starts, { allowNetwork: [PUBLIC], ...options }, harness);
  const link = (href) => report.links.find(({ url }) => url === href || url === URL.parse(href, starts[0])?.href);
  const said = (href) => link(href) && `${link(href).verdict} ${link(href).reason}`;
  const skipped = (reason) => report.notChecked.find((entry) => entry.reason === reason);
  return { ...report, link, said, skipped };
}

/** Checks a page that links to each of these URLs on other sites. */
export async function crawlLinks(urls, options = {}, harness = {}) {
  return crawl(await serveSite({ '/': linksTo(...urls) }), { sitemap: false, ...options }, harness);
}

export const otherSite = (routes, more = {}) => serveSite(routes, { host: '127.0.0.2', ...more });

/** Answers with each handler in turn, and then keeps to the last. */
export const inTurn = (...handlers) => {
  let turn = 0;
  return (request, response) => handlers[Math.min(turn++, handlers.length - 1)](request, response);
};
export const silent = () => {};
export const drop = (request) => request.socket.resetAndDestroy();
