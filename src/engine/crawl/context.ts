import type { Network } from '../net/network.ts';
import type { Prober } from '../probe/job.ts';
import type { CrawlEvents } from './events.ts';
import type { Graph } from './graph.ts';
import type { Ranking } from './ranks.ts';
import type { Ledger } from './recorder.ts';
import type { Rules } from './rules.ts';
import type { Variants } from './variants.ts';

/** What a crawl is made of. */
export interface CrawlParts {
  rules: Rules;
  graph: Graph;
  ledger: Ledger;
  variants: Variants;
  network: Network;
  probe: Prober;
  rank: Ranking;
  events: CrawlEvents;
  mask: (text: string) => string;
  rewrite: (url: string) => string;
}
