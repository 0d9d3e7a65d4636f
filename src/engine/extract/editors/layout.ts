import type { Reference } from '../document.ts';
import { decodePiece, type Markup } from '../markup.ts';
import type { Element } from './elements.ts';

/** What an element is to its application. Each `edit` is the address of an editor. */
export type Part =
  /** All of it is edited there, as a comment or a menu item is. */
  | { is: 'edited'; edit: string }
  /** A post with its title, author and tags, of which only the body is edited there. */
  | { is: 'post'; edit: string }
  /** The body of the post around it. */
  | { is: 'body' }
  /** The application writes its links, so no editor holds them. */
  | { is: 'generated' };

export const BODY: Part = { is: 'body' };
export const GENERATED: Part = { is: 'generated' };

/** How an application lays out its pages. */
export interface Layout {
  /** The editor of the page itself. It is taken for the longest body that is in no post. */
  edit: string | undefined;
  /** Where the only element starts that needs reading. */
  root?: number;
  partOf(element: Element): Part | undefined;
  /** Whether the application wrote this reference, wherever it stands. */
  isGenerated?(reference: Reference): boolean;
  /** Whether a post's editor holds this reference, though it stands outside the post's body. */
  isOfPost?(reference: Reference): boolean;
}

/** The value of a JSON string in a page's settings. */
export function settingIn({ source, isBytes }: Markup, name: string, from = 0): string | undefined {
  const pattern = new RegExp(`"${name}":\\s?("(?:[^"\\\\]|\\\\.){0,1000}")`, 'g');
  pattern.lastIndex = from;
  try {
    return JSON.parse(decodePiece(pattern.exec(source)?.[1] ?? '', isBytes)) as string;
  } catch {
    return undefined;
  }
}
