import type { Outcome } from '../../model/outcome.ts';
import type { Place } from '../../model/report.ts';
import { KINDS, type Kind } from '../../model/vocabulary.ts';
import type { Ranked } from '../../util/heap.ts';
import type { Mark } from '../extract/document.ts';
import type { Anchors } from '../extract/fragments.ts';

export const KIND_BIT = Object.fromEntries(KINDS.map((kind, index) => [kind, 1 << index])) as Record<Kind, number>;
export const FOLLOWED = KIND_BIT.link | KIND_BIT.frame | KIND_BIT.meta;
/** Deeper than any crawl, and still a small integer, which takes no memory of its own. */
export const UNREACHED = 1_000_000_000;

/** One URL in the graph. There may be millions, so it holds little. */
export class Link implements Ranked {
  rank = 0;
  slot = -1;
  /** In the order found. */
  readonly id: number;
  readonly url: string;
  internal: boolean;
  /** `held` waits for a later wave, and `queued` for its host. */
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
  /** Where it stands. Until it is settled, `missingFragment` holds every fragment. */
  places: Place[] | undefined;
  outcome: Outcome | undefined;
  anchors: Anchors | undefined;
  /** It works and has no notes, so only the places that are themselves at fault are kept. */
  clean = false;
  mixedContent = false;
  /** `tried` once it has been requested in order to be read, `done` if it then was, and `left-out` if it turned out to be a view. */
  reading: 'no' | 'tried' | 'done' | 'left-out' = 'no';
  /** What the page said of itself, once it has been read. */
  application: string | undefined;
  noindex = false;
  titleHash = 0;

  constructor(id: number, url: string, internal: boolean) {
    this.id = id;
    this.url = url;
    this.internal = internal;
  }

  /** The use that decides how it is requested: a person's visit comes before anything that a browser loads. */
  get kind(): Kind {
    return this.kinds & FOLLOWED ? 'link' : (KINDS.find((kind) => this.kinds & KIND_BIT[kind]) ?? 'link');
  }

  /** A redirect's target, or a guessed sitemap, is no finding of its own. */
  get reported(): boolean {
    return this.count > 0 || this.given;
  }
}
