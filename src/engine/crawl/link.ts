import type { Outcome } from '../../model/outcome.ts';
import type { Place } from '../../model/report.ts';
import { KINDS, type Kind } from '../../model/vocabulary.ts';
import type { Ranked } from '../../util/heap.ts';
import type { Mark } from '../extract/document.ts';
import type { PlacedReference } from '../extract/facts.ts';
import type { Anchors } from '../extract/fragments.ts';

export const KIND_BIT = Object.fromEntries(KINDS.map((kind, index) => [kind, 1 << index])) as Record<Kind, number>;
export const FOLLOWED = KIND_BIT.link | KIND_BIT.frame | KIND_BIT.meta;
/** Deeper than any crawl, and still a small integer, which V8 stores without an allocation. */
export const UNREACHED = 1_000_000_000;

/** A reference to a link that has no outcome yet. Most are then dropped, so no place is made of it before. */
export interface WaitingPlace {
  /** Its masked URL. */
  page: string;
  reference: PlacedReference;
  fragment: string | undefined;
}

/** One URL in the graph. There may be millions, so it holds little. */
export class Link implements Ranked {
  rank = 0;
  slot = -1;
  /** In the order found. */
  readonly id: number;
  readonly url: string;
  internal: boolean;
  /** `held` waits for a later batch, and `queued` for its host. A `settled` link has its outcome. */
  state: 'new' | 'held' | 'queued' | 'running' | 'settled' = 'new';
  /** The bits of the kinds that it is used as. */
  kinds = 0;
  /** In clicks from the start. */
  depth = UNREACHED;
  /** The user named it, so it is reported even if no page holds it. */
  given = false;
  /** A sitemap lists it, or an earlier crawl requested it. */
  listed = false;
  /** The page that it was first found on. */
  parent: Link | undefined;
  mark: Mark | undefined;
  count = 0;
  pageCount = 0;
  lastPage = -1;
  /** Where it is referred to. Until it is settled, `missingFragment` holds every fragment, and `Graph.makePlaces` gives them all. */
  places: Place[] | undefined;
  waiting: WaitingPlace[] | undefined;
  outcome: Outcome | undefined;
  anchors: Anchors | undefined;
  /** It is no fault and has no notes, so only the places that are themselves at fault are kept. */
  clean = false;
  mixedContent = false;
  /** `tried` once it has been requested in order to be read, `done` if it then was, and `left-out` if it turned out to be a view. */
  readState: 'no' | 'tried' | 'done' | 'left-out' = 'no';
  /** From the page's markup, once it has been read. */
  application: string | undefined;
  noindex = false;
  titleHash = 0;

  constructor(id: number, url: string, internal: boolean) {
    this.id = id;
    this.url = url;
    this.internal = internal;
  }

  /** The kind to request it as: `link` wins over an embedded kind. */
  get kind(): Kind {
    return this.kinds & FOLLOWED ? 'link' : (KINDS.find((kind) => this.kinds & KIND_BIT[kind]) ?? 'link');
  }

  /** False for a URL that is only a redirect's target or a guessed sitemap. */
  get reported(): boolean {
    return this.count > 0 || this.given;
  }
}
