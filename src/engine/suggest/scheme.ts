// A web address that was written without its scheme, and so became a path on the site.

/** Endings that are also those of files (.md, .sh, .py, .pl, .rs, .zip) count only after `www.`. */
export const HOST_LIKE =
  /^(?:www(?:\.[\p{L}\d-]+){2,}|(?:[\p{L}\d-]+\.)+(?:com|org|net|edu|gov|io|dev|app|co|info|biz|me|tv|be|eu|uk|de|fr|es|it|nl|no|se|dk|fi|ch|at|ca|au|nz|us|br|jp|cn|ru))(?::\d+)?$/iu;

/** What `address`, found on `page`, was meant to be. Both are URLs, or both are paths. */
export function withScheme(address: string, page: string): string | undefined {
  const segments = address.split('/');
  const isUrl = /^https?:\/\//.test(address);
  const at = segments.findIndex(
    (segment, index) =>
      (!isUrl || index > 2) &&
      HOST_LIKE.test(segment.replace(/\?.*/, '')) &&
      !`${page}/`.startsWith(`${segments.slice(0, index + 1).join('/')}/`),
  );
  if (at < 0) return undefined;
  // `https//example.com` lost only its colon.
  const folder = segments
    .slice(0, at)
    .join('/')
    .replace(/(?:^|\/)h?t+ps?[:;]?\/?$/i, '');
  const meant = `https://${segments.slice(at).join('/')}`;
  return (!folder || page.startsWith(`${folder}/`)) && URL.canParse(meant) ? new URL(meant).href : undefined;
}
