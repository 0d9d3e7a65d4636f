// A reference as a report shows it.
import type { Place } from '../../model/report.ts';
import { copyOf } from '../extract/document.ts';
import { columnOf, type PlacedReference, textBeforeOf, textOf } from '../extract/facts.ts';
import { maskImage, maskWritten } from './written-url.ts';

/** A menu's link has the same text and href on every page, so the strings are shared. */
const sharedOrCopied = (text: string, before: string | undefined): string => (text === before ? before : copyOf(text));

/** It holds no part of the page's source. `before` is the link's last place. */
export function placeOf(page: string, reference: PlacedReference, missing: string | undefined, before: Place | undefined): Place {
  const { kind, line, region, image, edit } = reference;
  const textBefore = textBeforeOf(reference);
  const place: Place = {
    page,
    line,
    column: columnOf(reference),
    kind,
    text: sharedOrCopied(textOf(reference), before?.text),
    href: sharedOrCopied(reference.href ?? reference.url, before?.href),
    region,
    edit: edit && sharedOrCopied(edit, before?.edit),
    textBefore: textBefore ? sharedOrCopied(textBefore, before?.textBefore) : undefined,
    missingFragment: missing && copyOf(missing),
  };
  if (image) place.image = sharedOrCopied(image, before?.image);
  if (reference.cell) place.cell = reference.cell;
  return place;
}

/** `before` is masked already, so what equals it has no secret. */
export function maskPlace(place: Place, url: string, before: Place | undefined, mask: (text: string) => string): void {
  const { page, text, href = '', image, edit, textBefore, missingFragment } = place;
  if (text !== before?.text) place.text = mask(text);
  if (href !== before?.href) place.href = maskWritten(href, url, page, mask);
  if (image && image !== before?.image) place.image = maskImage(image, page, mask);
  // Masked, neither would lead anywhere.
  if (edit && edit !== before?.edit && mask(edit) !== edit) place.edit = undefined;
  if (textBefore && textBefore !== before?.textBefore && mask(textBefore) !== textBefore) place.textBefore = undefined;
  if (missingFragment) place.missingFragment = mask(missingFragment);
}
