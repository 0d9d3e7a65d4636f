import { oneLine } from '../util/plain-text.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Text for HTML or XML, in content or a double-quoted attribute. XML allows neither U+FFFE nor U+FFFF. */
export const escaped = (text: string): string =>
  oneLine(text).replace(/[&<>"\ufffe\uffff]/g, (char) => ENTITIES[char] ?? '\ufffd');
