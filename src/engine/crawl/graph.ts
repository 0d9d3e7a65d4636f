// Every URL found, and the places that may have to be reported for it.

import Queue from 'yocto-queue';
import { MOST_PLACES_ON_A_PAGE } from '../../model/limits.ts';
import { EMPTY_LIST, finalUrlOf, type Outcome } from '../../model/outcome.ts';
import type { Place } from '../../model/report.ts';
import type { Kind } from '../../model/vocabulary.ts';
import { serviceOf } from '../../sites/services/index.ts';
import { copyOf } from '../extract/document.ts';
import type { PlacedReference } from '../extract/facts.ts';
import { type Anchors, hasAnchor, namedPart } from '../extract/fragments.ts';
import { mustNotBePage } from '../verdict/kinds.ts';
import { Link, type WaitingPlace } from './link.ts';
import { maskPlace, placeOf } from './places.ts';

/** A document whose references are being added. */
export interface Referrer {
  id: number;
  /** Its masked URL. */
  label: string;
  size: number;
  /** The links that it was the first to wait for. */
  waitsFor: Link[];
}

/** A waiting reference keeps its page's source alive. Once this much has been read since, it becomes a place. */
const MOST_WAITING = { pages: 1000, size: 24_000_000 };

const isLoaded = (kind: Kind): boolean => kind !== 'link' && kind !== 'meta';

/** A link that works can still be at fault in one place: for its fragment, its scheme or what it is used as. */
function isAtFault(link: Link, page: string, kind: Kind, missingFragment: string | undefined): boolean {
  if (missingFragment !== undefined) return true;
  if (kind === 'link') return false;
  return (
    (link.mixedContent && isLoaded(kind) && page.startsWith('https:')) || (link.outcome?.isPage === true && mustNotBePage(kind))
  );
}

/** The part of the fragment that a settled link's page is seen to lack. */
function missingPart({ anchors, outcome, url }: Link, fragment: string | undefined): string | undefined {
  if (!fragment || !anchors || !outcome || outcome.dropsFragment || hasAnchor(anchors, fragment)) return undefined;
  const name = namedPart(fragment);
  if (!name || (name !== fragment && hasAnchor(anchors, name))) return undefined;
  return serviceOf(finalUrlOf(url, outcome))?.findsFragment?.(name, (other) => hasAnchor(anchors, other)) ? undefined : name;
}

/** Whether a link has as many places on a page as are kept. A page's places are added one after another. */
const isFullOn = (page: string, { count }: Link, places: readonly { page: string }[] | undefined): boolean =>
  count > MOST_PLACES_ON_A_PAGE && places?.at(-MOST_PLACES_ON_A_PAGE)?.page === page;

function* unreleased(links: Iterable<Link | Kind>): Iterable<Link> {
  for (const link of links) if (typeof link !== 'string') yield link;
}

export class Graph {
  /** References dropped because the graph was full. */
  overflow = 0;
  /** How many places its links hold now, or wait with. */
  places = 0;
  /** Of a released link, only the kind that it was seen to work as is left. A second map would add to the peak of memory. */
  readonly #links = new Map<string, Link | Kind>();
  readonly #isInternal: (url: string) => boolean;
  readonly #mask: (text: string) => string;
  readonly #capacity: number;
  readonly #recent = new Queue<Referrer>();
  #recentSize = 0;

  constructor(isInternal: (url: string) => boolean, mask: (text: string) => string, capacity: number) {
    this.#isInternal = isInternal;
    this.#mask = mask;
    this.#capacity = capacity;
  }

  get links(): Iterable<Link> {
    return unreleased(this.#links.values());
  }

  get size(): number {
    return this.#links.size;
  }

  get(url: string): Link | undefined {
    const link = this.#links.get(url);
    return typeof link === 'string' ? undefined : link;
  }

  getOrAdd(url: string, valid = true): Link {
    let link = this.get(url);
    if (!link) {
      link = new Link(this.#links.size, copyOf(url), valid && this.#isInternal(url));
      this.#links.set(link.url, link);
    }
    return link;
  }

  /** Undefined for a new URL when the graph is full. */
  addIfRoom(url: string, valid: boolean): Link | undefined {
    const link = this.#links.size < this.#capacity ? this.getOrAdd(url, valid) : this.get(url);
    if (!link) this.overflow++;
    return link;
  }

  /** Frees a link that works and is in the report. Only `wasReleasedAs` knows it afterwards. */
  release(link: Link): void {
    this.#links.set(link.url, link.kind);
  }

  wasReleasedAs(url: string, kind: Kind): boolean {
    return this.#links.get(url) === kind;
  }

  /** Call it before a document's references are added. `size` is that of its source. */
  referrerOf(page: Link, size = 0): Referrer {
    while (this.#recentSize > MOST_WAITING.size || this.#recent.size > MOST_WAITING.pages) {
      const oldest = this.#recent.dequeue() as Referrer;
      this.#recentSize -= oldest.size;
      for (const link of oldest.waitsFor) this.makePlaces(link);
    }
    const referrer = { id: page.id, label: this.#mask(page.url), size, waitsFor: [] };
    this.#recent.enqueue(referrer);
    this.#recentSize += size;
    return referrer;
  }

  addReference(link: Link, source: Referrer, reference: PlacedReference, fragment: string): void {
    const { kind } = reference;
    link.count++;
    if (link.lastPage !== source.id) {
      link.lastPage = source.id;
      link.pageCount++;
    }
    if (isLoaded(kind) && !reference.forOthers)
      link.mixedContent ||= source.label.startsWith('https:') && link.url.startsWith('http:');
    const wanted = fragment && kind === 'link' ? fragment : undefined;
    if (link.state === 'settled') {
      const missing = missingPart(link, wanted);
      if (link.clean && !isAtFault(link, source.label, kind, missing)) return;
      const place = this.#addPlace(link, source.label, reference, missing);
      if (place) maskPlace(place, link.url, link.places?.at(-2), this.#mask);
      return;
    }
    if (isFullOn(source.label, link, link.waiting)) return;
    const waiting = { page: source.label, reference, fragment: wanted };
    this.places++;
    if (link.waiting) link.waiting.push(waiting);
    else {
      link.waiting = [waiting];
      source.waitsFor.push(link);
    }
  }

  /** Makes places of a link's waiting references, and returns all that it has. */
  makePlaces(link: Link): Place[] | undefined {
    for (const { page, reference, fragment } of this.#takeWaiting(link))
      this.#addPlace(link, page, reference, (fragment && namedPart(fragment)) || undefined);
    return link.places;
  }

  /** Takes a page's references back, from the links that have kept their places. */
  dropPlacesOn(label: string): void {
    for (const link of this.links) {
      const kept = this.makePlaces(link)?.filter(({ page }) => page !== label);
      const dropped = (link.places?.length ?? 0) - (kept?.length ?? 0);
      if (!dropped) continue;
      this.places -= dropped;
      Object.assign(link, {
        count: link.count - dropped,
        pageCount: link.pageCount - 1,
        lastPage: -1,
        places: kept?.length ? kept : undefined,
      });
    }
  }

  /** Places are masked only once their link has an outcome, since most are then dropped. */
  maskPlaces(link: Link): void {
    let before: Place | undefined;
    for (const place of this.makePlaces(link) ?? []) {
      maskPlace(place, link.url, before, this.#mask);
      before = place;
    }
  }

  settle(link: Link, outcome: Outcome, anchors: Anchors | undefined, clean: boolean): void {
    link.state = 'settled';
    link.outcome = outcome;
    link.anchors = anchors;
    link.clean = clean;
    if (link.places) {
      for (const place of link.places) place.missingFragment = missingPart(link, place.missingFragment);
      const kept = link.places.filter((place) => !clean || isAtFault(link, place.page, place.kind, place.missingFragment));
      this.places -= link.places.length - kept.length;
      link.places = kept.length ? kept : undefined;
    }
    for (const { page, reference, fragment } of this.#takeWaiting(link)) {
      const missing = missingPart(link, fragment);
      if (!clean || isAtFault(link, page, reference.kind, missing)) this.#addPlace(link, page, reference, missing);
    }
    if (link.places) this.maskPlaces(link);
  }

  #takeWaiting(link: Link): readonly WaitingPlace[] {
    const { waiting = EMPTY_LIST } = link;
    link.waiting = undefined;
    this.places -= waiting.length;
    return waiting;
  }

  /** Undefined when the link has too many on that page. */
  #addPlace(link: Link, page: string, reference: PlacedReference, missing: string | undefined): Place | undefined {
    if (isFullOn(page, link, link.places)) return undefined;
    const place = placeOf(page, reference, missing, link.places?.at(-1));
    if (link.places) link.places.push(place);
    else link.places = [place];
    this.places++;
    return place;
  }
}
