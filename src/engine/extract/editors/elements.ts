// The elements of a page that can hold a post, a comment, a menu item or a widget, each with its extent.
import type { Markup } from '../markup.ts';
import { skipPattern } from '../plain-tags.ts';
import { Tags } from '../tags.ts';

export interface Element {
  name: string;
  id: string;
  classes: string;
  /** The offsets of its start tag, just past that, and of its end tag. */
  start: number;
  contentStart: number;
  end: number;
  parent: Element | undefined;
}

const CONTAINERS = 'div main article section aside header footer nav ul ol li table form'.split(' ');
const IS_CONTAINER = new Set(CONTAINERS);
const OTHER_TAGS = skipPattern({ opening: CONTAINERS, closing: CONTAINERS, attributes: [], starts: '(?!)' });
/** How many unclosed elements an end tag may close, so that stray end tags cost no more than any other. */
const MOST_UNCLOSED = 32;

function openNamed(innermost: Element | undefined, name: string): Element | undefined {
  let element = innermost;
  for (let steps = 0; element && steps < MOST_UNCLOSED; steps++, element = element.parent)
    if (element.name === name) return element;
  return undefined;
}

/** In document order. With `root`, only the element that starts there and those inside it. */
export function elementsOf({ source, isBytes = false }: Markup, root?: number): Element[] {
  const elements: Element[] = [];
  const tags = new Tags(source, root, OTHER_TAGS);
  tags.isBytes = isBytes;
  let open: Element | undefined;
  while (tags.next()) {
    const { name, closing, start } = tags;
    if (!IS_CONTAINER.has(name)) continue;
    const ended = closing ? openNamed(open, name) : name === 'li' && open?.name === 'li' ? open : undefined;
    if (ended) for (; open && open !== ended.parent; open = open.parent) open.end = start;
    if (ended && !open && root !== undefined) break;
    if (closing) continue;
    const [id, classes] = [tags.get('id') ?? '', (tags.get('class') ?? '').slice(0, 2000)];
    open = { name, id, classes, start, contentStart: tags.end, end: source.length, parent: open };
    elements.push(open);
  }
  return elements;
}

export function attributeOf(source: string, start: number, name: string): string | undefined {
  const tags = new Tags(source, start);
  return tags.next() ? tags.get(name) : undefined;
}
