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
  /** Not every request may be made, so no host goes ahead of its rank. */
  keepsOrder?: boolean;
  forHost(host: string): HostPace;
}

interface Waiter {
  rank: number;
  /** `granted` is false when the wait was cancelled, and no slot was taken. */
  start(granted: boolean): void;
}

const QUICK_MS = 2000;
/** With fewer requests waiting, a host gains less from a second connection than its handshake costs. */
const WORTH_A_CONNECTION = 4;
/** A host keeps its slot for this long, and then waits its turn by rank. */
const TURN_MS = 2000;

/** One host's requests. */
export class HostQueue implements Ranked {
  rank = 0;
  slot = -1;
  active = 0;
  /** Answers that have arrived, and wait for their turn to be read. */
  unread = 0;
  /** When it last got a slot by its rank. */
  turnBeganAt = 0;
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

  get isIdle(): boolean {
    return !this.active && !this.waiters.length && !this.unread;
  }
}

export class Pacer {
  readonly #options: PaceOptions;
  readonly #queues = new Map<string, HostQueue>();
  /** The queues that could start a request if the overall limits allowed it. */
  readonly #ready = { own: new Heap<HostQueue>(), others: new Heap<HostQueue>() };
  #active = 0;
  #activeOthers = 0;
  #nextStart = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: PaceOptions) {
    this.#options = options;
  }

  queueOf(host: string): HostQueue {
    let queue = this.#queues.get(host);
    if (!queue) {
      queue = new HostQueue(this.#options.forHost(host));
      this.#queues.set(host, queue);
    }
    return queue;
  }

  /** Calls `start` when the request may start. A granted slot must be given back with `release`. */
  wait(queue: HostQueue, rank: number, start: Waiter['start'], goesFirst = false): void {
    queue.waiters[goesFirst ? 'unshift' : 'push']({ rank, start });
    this.#offer(queue);
    this.#startReady();
  }

  release(queue: HostQueue): void {
    queue.active--;
    this.#active--;
    if (!queue.pace.own) this.#activeOthers--;
    if (this.#keepsSlot(queue)) this.#start(queue);
    else this.#offer(queue);
    this.#startReady();
  }

  /** Cancels the waits of one host, or of all. */
  cancelWaiting(only?: HostQueue): void {
    if (!only) clearTimeout(this.#timer);
    for (const queue of only ? [only] : this.#queues.values()) {
      clearTimeout(queue.timer);
      queue.timer = undefined;
      for (const waiter of queue.waiters.splice(0)) waiter.start(false);
    }
  }

  /** Among thousands of hosts, its connection would be closed to make room before its turn came again. */
  #keepsSlot(queue: HostQueue): boolean {
    const { rate, keepsOrder } = this.#options;
    if (queue.pace.own || queue.active || rate || keepsOrder || this.#ready.own.top) return false;
    return performance.now() - queue.turnBeganAt < TURN_MS && this.#isReady(queue);
  }

  /** Whether the queue can start its next request now. If only time is lacking, it is offered again then. */
  #isReady(queue: HostQueue): boolean {
    if (!queue.waiters.length || queue.active >= queue.window.size || queue.timer) return false;
    const earliest = Math.max(queue.nextStart, queue.throttle.pausedUntil);
    const delay = earliest && earliest - performance.now();
    if (delay <= 0) return true;
    queue.timer = setTimeout(() => {
      queue.timer = undefined;
      this.#offer(queue);
      this.#startReady();
    }, Math.ceil(delay));
    return false;
  }

  #offer(queue: HostQueue): void {
    if (queue.slot >= 0 || !this.#isReady(queue)) return;
    queue.rank = (queue.waiters[0] as Waiter).rank;
    this.#ready[queue.pace.own ? 'own' : 'others'].put(queue);
  }

  #startReady(): void {
    const { concurrency, rate } = this.#options;
    // A quarter is kept for the site itself, so that slow hosts elsewhere never stop the crawl.
    const roomForOthers = Math.ceil(concurrency * 0.75);
    while (this.#active < concurrency && !this.#timer) {
      const own = this.#ready.own.top;
      const other = this.#activeOthers < roomForOthers ? this.#ready.others.top : undefined;
      if ((!own && !other) || (rate && this.#waitsForRate())) return;
      const queue = this.#ready[own && (!other || own.rank >= other.rank) ? 'own' : 'others'].pop() as HostQueue;
      // When slots are short, a host that is slow, has not answered yet or has few links gets only one.
      const crowded = !queue.pace.own && this.#activeOthers >= roomForOthers / 2;
      const needsOnlyOne = (queue.lastLatencyMs ?? Infinity) > QUICK_MS || queue.waiters.length < WORTH_A_CONNECTION;
      if ((crowded && queue.active && needsOnlyOne) || !this.#isReady(queue)) continue;
      queue.turnBeganAt = performance.now();
      this.#start(queue);
    }
  }

  #waitsForRate(): boolean {
    const delay = this.#nextStart - performance.now();
    if (delay <= 0) return false;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#startReady();
    }, Math.ceil(delay));
    return true;
  }

  #start(queue: HostQueue): void {
    const now = performance.now();
    // A timer's lateness is made up for, or a high rate would never be reached.
    const after = (due: number, gap: number): number => gap && Math.max(due, now - 2) + gap;
    queue.nextStart = after(queue.nextStart, Math.max(queue.throttle.gapMs(now), 1000 / (queue.pace.rate ?? Infinity)));
    this.#nextStart = after(this.#nextStart, 1000 / (this.#options.rate ?? Infinity));
    queue.active++;
    this.#active++;
    if (!queue.pace.own) this.#activeOthers++;
    const waiter = queue.waiters.shift() as Waiter;
    this.#offer(queue);
    waiter.start(true);
  }
}
