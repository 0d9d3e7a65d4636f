// Decides when each request may start: by its host's window and throttle, and by the limits over all hosts.
import { Heap, type Ranked } from '../../util/heap.ts';
import { Throttle } from './throttle.ts';
import { ConcurrencyWindow } from './window.ts';

export interface HostPace {
  own: boolean;
  concurrency: number;
  rate?: number;
}

export interface PaceOptions {
  concurrency: number;
  rate?: number;
  forHost(host: string): HostPace;
}

interface Waiter {
  rank: number;
  /** `granted` is false when the wait was called off, and no turn was taken. */
  start(granted: boolean): void;
}

const QUICK_MS = 2000;

/** One host's requests. */
export class HostQueue implements Ranked {
  rank = 0;
  slot = -1;
  active = 0;
  nextStart = 0;
  timer: NodeJS.Timeout | undefined;
  /** Undefined until it has answered. */
  lastLatencyMs: number | undefined;
  /** How many of its URLs have timed out twice. */
  silentUrls = 0;
  readonly waiters: Waiter[] = [];
  readonly pace: HostPace;
  readonly window: ConcurrencyWindow;
  readonly throttle = new Throttle();

  constructor(pace: HostPace) {
    this.pace = pace;
    this.window = new ConcurrencyWindow(pace.concurrency);
  }
}

export class Pacer {
  readonly #options: PaceOptions;
  readonly #lanes = new Map<string, HostQueue>();
  /** The lanes that could start a request, were there room over all. */
  readonly #ready = { own: new Heap<HostQueue>(), others: new Heap<HostQueue>() };
  #active = 0;
  #activeOthers = 0;
  #nextStart = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: PaceOptions) {
    this.#options = options;
  }

  queueOf(host: string): HostQueue {
    let lane = this.#lanes.get(host);
    if (!lane) {
      lane = new HostQueue(this.#options.forHost(host));
      this.#lanes.set(host, lane);
    }
    return lane;
  }

  /** Calls `start` when it is this request's turn. A granted turn must be given back with `release`. */
  wait(lane: HostQueue, rank: number, start: Waiter['start'], goesFirst = false): void {
    lane.waiters[goesFirst ? 'unshift' : 'push']({ rank, start });
    this.#offer(lane);
    this.#pump();
  }

  release(lane: HostQueue): void {
    lane.active--;
    this.#active--;
    if (!lane.pace.own) this.#activeOthers--;
    this.#offer(lane);
    this.#pump();
  }

  /** Calls off the waits of one lane, or of all. */
  cancelWaiting(only?: HostQueue): void {
    if (!only) clearTimeout(this.#timer);
    for (const lane of only ? [only] : this.#lanes.values()) {
      clearTimeout(lane.timer);
      lane.timer = undefined;
      for (const waiter of lane.waiters.splice(0)) waiter.start(false);
    }
  }

  /** Whether the lane can start its next request now. If only time is lacking, it is offered again then. */
  #isReady(lane: HostQueue): boolean {
    if (!lane.waiters.length || lane.active >= lane.window.size || lane.timer) return false;
    const earliest = Math.max(lane.nextStart, lane.throttle.pausedUntil);
    const delay = earliest && earliest - performance.now();
    if (delay <= 0) return true;
    lane.timer = setTimeout(() => {
      lane.timer = undefined;
      this.#offer(lane);
      this.#pump();
    }, Math.ceil(delay));
    return false;
  }

  #offer(lane: HostQueue): void {
    if (lane.slot >= 0 || !this.#isReady(lane)) return;
    lane.rank = (lane.waiters[0] as Waiter).rank;
    this.#ready[lane.pace.own ? 'own' : 'others'].put(lane);
  }

  #pump(): void {
    const { concurrency, rate } = this.#options;
    // A quarter is kept for the site itself, so that slow hosts elsewhere never stop the crawl.
    const roomForOthers = Math.ceil(concurrency * 0.75);
    while (this.#active < concurrency && !this.#timer) {
      const own = this.#ready.own.top;
      const other = this.#activeOthers < roomForOthers ? this.#ready.others.top : undefined;
      if ((!own && !other) || (rate && this.#waitsForRate())) return;
      const lane = this.#ready[own && (!other || own.rank >= other.rank) ? 'own' : 'others'].pop() as HostQueue;
      // When room runs short, a host that is slow or has yet to answer keeps to one request, and leaves the rest to others.
      const crowded = !lane.pace.own && this.#activeOthers >= roomForOthers / 2;
      if (crowded && lane.active && (lane.lastLatencyMs ?? Infinity) > QUICK_MS) continue;
      if (this.#isReady(lane)) this.#start(lane);
    }
  }

  #waitsForRate(): boolean {
    const delay = this.#nextStart - performance.now();
    if (delay <= 0) return false;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#pump();
    }, Math.ceil(delay));
    return true;
  }

  #start(lane: HostQueue): void {
    const now = performance.now();
    // A timer's lateness is made up for, or a high rate would never be reached.
    const after = (due: number, gap: number): number => gap && Math.max(due, now - 2) + gap;
    lane.nextStart = after(lane.nextStart, Math.max(lane.throttle.gapMs(now), 1000 / (lane.pace.rate ?? Infinity)));
    this.#nextStart = after(this.#nextStart, 1000 / (this.#options.rate ?? Infinity));
    lane.active++;
    this.#active++;
    if (!lane.pace.own) this.#activeOthers++;
    const waiter = lane.waiters.shift() as Waiter;
    this.#offer(lane);
    waiter.start(true);
  }
}
