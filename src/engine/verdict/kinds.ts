import type { Kind } from '../../model/vocabulary.ts';
import { pathOf } from '../../util/url-parts.ts';

/** A person goes there, so it may be a page. Every other kind is loaded by the browser unasked. */
export const isFollowed = (kind: Kind): boolean => kind === 'link' || kind === 'frame' || kind === 'meta';

/** An HTML page can never stand in for these. */
export const mustNotBePage = (kind: Kind): boolean => kind === 'image' || kind === 'script' || kind === 'style';

const FILE_ENDING =
  /\.(?:pdf|zip|gz|tgz|bz2|xz|zst|7z|rar|tar|exe|msi|dmg|pkg|deb|rpm|apk|iso|jar|whl|bin|docx?|xlsx?|pptx?|od[tsp]|epub|csv|png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|mkv|webm|og[gv]|wav|flac|woff2?|[ot]tf)$/i;

export const hasFileEnding = (name: string): boolean => FILE_ENDING.test(name);

/** Only a guess, for choosing the first request. The answer's type decides what it is. */
export const looksLikeFile = (url: string): boolean => hasFileEnding(pathOf(url));
