import type { Place } from '../../../model/report.ts';
import type { Kind } from '../../../model/vocabulary.ts';
import type { Json } from './json.ts';

/** An external link of a monitor's latest crawl. */
export interface CitationRow {
  /** As its finding's, should it get one. */
  id: string;
  monitorId: string;
  url: string;
  kind: Kind;
  count: number;
  pageCount: number;
  /** The first few. */
  places: Json<Place[]>;
}

export interface WatchRow {
  /** The monitor's. */
  id: string;
  monitorId: string;
  /** Null, as are the times, when it is off. */
  every: string | null;
  /** How many citations there are. Null before the first crawl. */
  links: number | null;
  /** The next round, and the next that takes in all links. */
  dueAt: number | null;
  fullAt: number | null;
}

export interface WatchTables {
  citations: CitationRow;
  watches: WatchRow;
}
