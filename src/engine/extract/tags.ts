// Walks the tags of a page by the HTML standard's tokenizer rules, without building anything.
// It is our own because a general tokenizer spends most of a crawl on tags that hold no link; docs/performance.md has
// the figures, and a property test holds it to parse5.
import { decodeHTMLAttribute } from 'entities/decode';
import { decodePiece } from './markup.ts';

const SLASH = 47;
const EQUALS = 61;
const GREATER = 62;

const isSpace = (code: number): boolean => code === 32 || code === 10 || code === 9 || code === 13 || code === 12;
const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;

/** Whether `name`, which is in lower case, stands at `start` in any case. */
function matchesName(html: string, start: number, name: string): boolean {
  for (let i = 0; i < name.length; i++) {
    const code = html.charCodeAt(start + i);
    if ((code >= 65 && code <= 90 ? code | 32 : code) !== name.charCodeAt(i)) return false;
  }
  return true;
}

/** Elements whose content is text, whatever it looks like, and what ends it. */
const RAW_TEXT = new Map(
  ['script', 'style', 'textarea', 'title', 'xmp', 'iframe', 'noembed', 'noframes'].map((name) => [
    name,
    new RegExp(`</${name}[\\t\\n\\f\\r />]`, 'gi'),
  ]),
).set('plaintext', /$/g);
export const RAW_TEXT_ELEMENTS: string[] = [...RAW_TEXT.keys()];

const COMMENT_END = /--!?>/g;
const SCRIPT_MARK = /<!(?=--)|-->|<\/?script[\t\n\f\r />]/gi;

function find(pattern: RegExp, html: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(html);
}

/** Inside `<!--`, a script may open and close a `<script>` of its own without ending. */
function scriptEnd(html: string, from: number): number {
  let state: 'plain' | 'escaped' | 'nested' = 'plain';
  for (let mark = find(SCRIPT_MARK, html, from); mark; mark = SCRIPT_MARK.exec(html)) {
    if (mark[0] === '-->') state = 'plain';
    else if (mark[0] === '<!') state = state === 'plain' ? 'escaped' : state;
    else if (mark[0][1] !== '/') state = state === 'escaped' ? 'nested' : state;
    else if (state === 'nested') state = 'escaped';
    else return mark.index;
  }
  return html.length;
}

/** A cursor: after `next()`, its fields describe the current tag. */
export class Tags {
  name = '';
  closing = false;
  selfClosing = false;
  /** The offsets of its `<` and just past its `>`. */
  start = -1;
  end = 0;
  /** Where the text of a raw-text element ends; otherwise the same as `end`. */
  contentEnd = 0;
  /** How many `<svg>` and `<math>` elements are open. */
  foreign = 0;
  /** In XHTML, `<script/>` closes itself. */
  xml = false;
  /** As for `Markup`. */
  isBytes = false;
  /** Tags that it matches (see `skipPattern`) may not be visited. Comments are visited, with no name. */
  skip: RegExp | undefined;
  readonly #html: string;
  #count = 0;
  /** Four offsets for each attribute: the start and end of its name, and of its value. */
  readonly #spans: number[] = [];

  constructor(html: string, from = 0, skip?: RegExp) {
    this.#html = html;
    this.skip = skip;
    this.contentEnd = from;
  }

  next(): boolean {
    const html = this.#html;
    for (let at = this.contentEnd; ; ) {
      if (this.skip) {
        this.skip.lastIndex = at;
        if (this.skip.test(html)) at = this.skip.lastIndex;
      }
      at = html.indexOf('<', at);
      if (at < 0) return false;
      const first = html.charCodeAt(at + 1);
      this.start = at;
      this.closing = first === SLASH;
      if (isLetter(this.closing ? html.charCodeAt(at + 2) : first)) return this.#readTag(at + (this.closing ? 2 : 1));
      if (first === 33 || first === 63 || this.closing) return this.#readComment(at);
      at++;
    }
  }

  /** The attribute's value, decoded; the first one counts when it is repeated. */
  get(name: string): string | undefined {
    const index = this.#indexOf(name);
    if (index < 0) return undefined;
    const value = decodePiece(this.#html.slice(this.#spans[index + 2], this.#spans[index + 3]), this.isBytes);
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  get longestAttributeName(): number {
    let longest = 0;
    for (let index = 0; index < this.#count * 4; index += 4)
      longest = Math.max(longest, (this.#spans[index + 1] as number) - (this.#spans[index] as number));
    return longest;
  }

  has(name: string): boolean {
    return this.#indexOf(name) >= 0;
  }

  /** Where the value of an attribute that is present starts. */
  offsetOf(name: string): number {
    return this.#spans[this.#indexOf(name) + 2] as number;
  }

  #indexOf(name: string): number {
    const spans = this.#spans;
    for (let index = 0; index < this.#count * 4; index += 4) {
      const start = spans[index] as number;
      if (spans[index + 1] === start + name.length && matchesName(this.#html, start, name)) return index;
    }
    return -1;
  }

  #readComment(at: number): boolean {
    const html = this.#html;
    let last: number;
    if (html.startsWith('<!--', at) && !html.startsWith('>', at + 4) && !html.startsWith('->', at + 4)) {
      last = find(COMMENT_END, html, at + 4) ? COMMENT_END.lastIndex - 1 : -1;
    } else if (this.foreign && html.startsWith('<![CDATA[', at)) {
      last = html.indexOf(']]>', at);
      if (last >= 0) last += 2;
    } else last = html.indexOf('>', at);
    this.name = '';
    this.#count = 0;
    this.end = this.contentEnd = last < 0 ? html.length : last + 1;
    return true;
  }

  /** False when the page ends inside the tag. */
  #readTag(from: number): boolean {
    const html = this.#html;
    let at = this.#nameEnd(from, GREATER);
    this.name = at === from + 1 && matchesName(html, from, 'a') ? 'a' : html.slice(from, at).toLowerCase();
    this.#count = 0;
    for (this.selfClosing = false; at < html.length; ) {
      const code = html.charCodeAt(at);
      if (code === GREATER) {
        this.end = this.contentEnd = at + 1;
        this.#enter();
        return true;
      }
      this.selfClosing = code === SLASH;
      at = code === SLASH || isSpace(code) ? at + 1 : this.#readAttribute(at);
    }
    return false;
  }

  #readAttribute(from: number): number {
    const html = this.#html;
    let at = this.#nameEnd(from + 1, EQUALS);
    const index = this.#count++ * 4;
    this.#spans[index] = from;
    this.#spans[index + 1] = at;
    while (isSpace(html.charCodeAt(at))) at++;
    let start = at;
    let end = at;
    if (html.charCodeAt(at) === EQUALS) {
      do at++;
      while (isSpace(html.charCodeAt(at)));
      const quote = html.charCodeAt(at);
      if (quote === 34 || quote === 39) {
        start = at + 1;
        end = html.indexOf(quote === 34 ? '"' : "'", start);
        at = end < 0 ? html.length : end + 1;
      } else {
        start = at;
        while (at < html.length && html.charCodeAt(at) !== GREATER && !isSpace(html.charCodeAt(at))) at++;
        end = at;
      }
    }
    this.#spans[index + 2] = start;
    this.#spans[index + 3] = end;
    return at;
  }

  #nameEnd(from: number, stop: number): number {
    const html = this.#html;
    let at = from;
    for (; at < html.length; at++) {
      const code = html.charCodeAt(at);
      if (code <= GREATER && (code === stop || code === GREATER || code === SLASH || isSpace(code))) break;
    }
    return at;
  }

  #enter(): void {
    const { name } = this;
    if (name === 'svg' || name === 'math') {
      if (this.closing) this.foreign = Math.max(0, this.foreign - 1);
      else if (!this.selfClosing) this.foreign++;
      return;
    }
    const ending = this.closing || name.length < 3 ? undefined : RAW_TEXT.get(name);
    if (!ending || (this.selfClosing && (this.foreign || this.xml)) || (this.foreign && name === 'title')) return;
    const html = this.#html;
    this.contentEnd = name === 'script' ? scriptEnd(html, this.end) : (find(ending, html, this.end)?.index ?? html.length);
  }
}
