// Under a limit, links are held back and released in batches. batches.ts chooses each batch.
import { type Batch, nextBatch } from './batches.ts';
import type { CrawlContext } from './context.ts';
import type { Link } from './link.ts';

/** Also drops from the set those that a redirect has reached meanwhile. */
const stillHeld = (links: Set<Link>): Link[] => [...links].filter((link) => link.state === 'held' || !links.delete(link));

export class HeldLinks {
  readonly #context: CrawlContext;
  readonly #all = new Set<Link>();
  /** Those that may be read as pages or stylesheets. */
  readonly #readable = new Set<Link>();
  readonly #patterns = new Set<string>();

  constructor(context: CrawlContext) {
    this.#context = context;
  }

  /** Call it again when a held link is found as another kind or nearer the start. */
  hold(link: Link): void {
    link.state = 'held';
    this.#all.add(link);
    if (this.#context.rules.readAs(link)) this.#readable.add(link);
  }

  /** Empty when the limits allow no more. */
  takeBatch(): Batch {
    const { rules, recorder, network, rank } = this.#context;
    const allowance = recorder.allowance(rules.plan, network.requestsLeft);
    // While every held link fits the limits, read pages first: that changes which links are on the most pages.
    const readable = allowance.pages > 0 && this.#all.size <= allowance.links ? stillHeld(this.#readable) : [];
    const choice = readable.length ? readable : stillHeld(this.#all);
    for (const link of choice) link.rank = rank(link, rules.readAs(link) === 'page');
    const batch = nextBatch(choice, allowance, rules.plan, (link) => rules.readAs(link), this.#patterns);
    for (const link of [...batch.toRead, ...batch.toCheck]) {
      this.#all.delete(link);
      this.#readable.delete(link);
    }
    return batch;
  }

  remaining(): Link[] {
    return stillHeld(this.#all);
  }
}
