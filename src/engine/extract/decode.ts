import { isAscii, isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';
import type { Markup } from './markup.ts';

export interface Decoded {
  source: string;
  encoding: string;
}

function encodingOf(bytes: Uint8Array, contentType: string, html: boolean): string {
  const transportLayerEncodingLabel = /charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1];
  return sniffEncoding(bytes, { transportLayerEncodingLabel, defaultEncoding: 'UTF-8', xml: !html }).toLowerCase();
}

/** Bytes to text as a browser does it: by the byte order mark, the header and, in HTML, the page's own declaration. */
export function decode(bytes: Uint8Array, contentType = '', html = false): Decoded {
  const encoding = encodingOf(bytes, contentType, html);
  return { source: legacyHookDecode(bytes, encoding), encoding };
}

/** An HTML page for the scanner, which reads UTF-8 as it is. */
export function markupOf(bytes: Buffer, contentType = ''): Decoded & Markup {
  const encoding = encodingOf(bytes, contentType, true);
  if (encoding !== 'utf-8' || !isUtf8(bytes)) return { source: legacyHookDecode(bytes, encoding), encoding, isBytes: false };
  const byteOrderMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  return { source: bytes.toString('latin1', byteOrderMark), encoding, isBytes: !isAscii(bytes) };
}
