// What is remembered of a start page, to tell it from a placeholder that is served in its place. Pure.
import { copyOf } from '../../engine/extract/document.ts';
import type { PageFacts } from '../../engine/extract/facts.ts';
import type { Placeholder } from '../../engine/extract/placeholder.ts';
import { idOf } from '../ids.ts';

export interface PageSummary {
  title: string;
  /** A hash of the title and the top headings. */
  signature: string;
  links: number;
  /** The length of its own text, without menus and footers. */
  text: number;
  placeholder?: Placeholder;
}

export const signatureOf = ({ title = '', headings }: PageFacts): string => idOf(title, ...headings);

export const summaryOf = (page: PageFacts): PageSummary => ({
  title: copyOf((page.title ?? '').slice(0, 100)),
  signature: signatureOf(page),
  links: page.references.filter(({ kind }) => kind === 'link').length,
  text: page.textLength ?? 0,
  placeholder: page.placeholder === 'script' ? undefined : page.placeholder,
});
