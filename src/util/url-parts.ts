// Parts of a URL that is already in its normal form. Parsing it again would cost more than requesting it on a fast site.

const authorityEnd = (url: string): number => url.indexOf('/', 8);

/** The host name, with its port unless that is the default. */
export function hostOf(url: string): string {
  const end = authorityEnd(url);
  const user = url.lastIndexOf('@', end);
  return url.slice(user < 0 ? url.indexOf('/') + 2 : user + 1, end);
}

export const hostnameOf = (url: string): string => hostOf(url).replace(/:\d+$/, '');

export const originOf = (url: string): string => url.slice(0, url.indexOf('/') + 2) + hostOf(url);

/** The path and the query. */
export const targetOf = (url: string): string => url.slice(authorityEnd(url));

export function pathOf(url: string): string {
  const query = url.indexOf('?');
  return url.slice(authorityEnd(url), query < 0 ? url.length : query);
}

/** Without its question mark. */
export function queryOf(url: string): string {
  const query = url.indexOf('?');
  return query < 0 ? '' : url.slice(query + 1);
}

export const withoutQuery = (url: string): string => url.split('?', 1)[0] as string;

export const withoutWww = (host: string): string => host.replace(/^www\./, '');

export const isUnder = (hostname: string, domain: string): boolean => hostname === domain || hostname.endsWith(`.${domain}`);
