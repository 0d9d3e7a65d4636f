// The links that wait for their turn. Each host has a line of its own, so a slow one holds up no other.
import { Heap } from '../../util/heap.ts';
import { hostOf } from '../../util/url-parts.ts';
import type { Link } from './link.ts';

/** Jobs that stand ready beyond what a host may run, so that its connections never idle. */
const LOOKAHEAD = 2;

interface Line {
  host: string;
  waiting: Heap<Link>;
  started: number;
}

export class Frontier {
  readonly #lines = new Map<string, Line>();
  readonly #stirred = new Set<Line>();
  readonly #room: (host: string) => number;
  readonly #start: (link: Link, releaseSlot: () => void) => void;
  #pumping = false;

  /** `start` must call `releaseSlot` by the time that its link has settled. */
  constructor(room: (host: string) => number, start: (link: Link, releaseSlot: () => void) => void) {
    this.#room = room;
    this.#start = start;
  }

  /** Also call this when a queued link's rank has risen. Nothing starts before `pump`. */
  put(link: Link): void {
    const host = hostOf(link.url);
    let line = this.#lines.get(host);
    if (!line) {
      line = { host, waiting: new Heap(), started: 0 };
      this.#lines.set(host, line);
    }
    link.state = 'queued';
    line.waiting.put(link);
    this.#stirred.add(line);
  }

  pump(): void {
    if (this.#pumping) return;
    this.#pumping = true;
    for (const line of this.#stirred) {
      this.#stirred.delete(line);
      while (line.waiting.top && line.started < this.#room(line.host) + LOOKAHEAD) {
        const link = line.waiting.pop() as Link;
        // A redirect may have reached it first.
        if (link.state === 'queued') this.#start(link, this.#enter(line));
      }
    }
    this.#pumping = false;
  }

  #enter(line: Line): () => void {
    line.started++;
    let left = false;
    return () => {
      if (left) return;
      left = true;
      line.started--;
      this.#stirred.add(line);
      this.pump();
    };
  }
}
