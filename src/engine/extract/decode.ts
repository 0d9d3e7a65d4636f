import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';

export interface Decoded {
  source: string;
  encoding: string;
}

/** Bytes to text as a browser does it: by the byte order mark, the header and, in HTML, the page's own declaration. */
export function decode(bytes: Uint8Array, contentType = '', html = false): Decoded {
  const transportLayerEncodingLabel = /charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1];
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel, defaultEncoding: 'UTF-8', xml: !html }).toLowerCase();
  return { source: legacyHookDecode(bytes, encoding), encoding };
}
