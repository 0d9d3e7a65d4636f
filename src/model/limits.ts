// The fixed limits of a run. docs/reference/crawling.md states them.

export const MAX_URL_LENGTH = 16 * 1024;
/** After decompression. */
export const MAX_PAGE_BYTES = 16 * 1024 * 1024;
