export interface Refresh {
  seconds: number;
  /** Empty when the page reloads itself. */
  url: string;
}

/** A refresh this soon takes the visitor away before they can use the page. */
export const REFRESH_HOP_SECONDS = 5;

/** Reads a Refresh header or meta refresh as the HTML standard says. */
export function parseRefresh(value: string | undefined): Refresh | undefined {
  const parts =
    value && /^\s*(?=[\d.])(\d*)(?:\.[\d.]*)?(?:$|(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(.*))/is.exec(value.slice(0, 20_000));
  if (!parts) return undefined;
  const rest = parts[2] ?? '';
  const url = /^["']/.test(rest) ? (rest.slice(1).split(rest.charAt(0))[0] as string) : rest;
  return { seconds: Number(parts[1]), url: url.trim() };
}
