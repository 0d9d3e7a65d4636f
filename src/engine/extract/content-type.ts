export type ContentClass = 'page' | 'stylesheet' | 'text' | 'other' | 'unknown';

/** What a Content-Type header announces. Of several, the last counts, as in browsers. */
export function declaredContent(contentType = ''): ContentClass {
  const last = contentType.slice(contentType.lastIndexOf('\n') + 1);
  if (/^\s*(?:text\/html|application\/xhtml\+xml)\b/i.test(last)) return 'page';
  if (/^\s*text\/css\b/i.test(last)) return 'stylesheet';
  if (/^\s*(?:text\/(?:plain|xml)|application\/(?:xml|json))\b/i.test(last)) return 'text';
  return /^\s*(?:unknown\/unknown|application\/unknown|\*\/\*|[^/]*$)/i.test(last) ? 'unknown' : 'other';
}

const HTML_OPENING = /^<(?:!doctype html|html|head|body|script|iframe|title|meta|h1|div|font|table|style|br|[abp])[\s>/]/i;

/** Whether the first bytes are an HTML page, and not an SVG or a script that opens with a comment. */
export function startsAsHtml(body: Buffer): boolean {
  const opening = body.toString('latin1', 0, 2048).replace(/^(?:\xef\xbb\xbf|\s|<\?xml[^>]*>|<!--(?:(?!-->).)*-->)+/s, '');
  return HTML_OPENING.test(opening);
}
