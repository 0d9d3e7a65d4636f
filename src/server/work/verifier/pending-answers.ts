// Where one process's askers wait. It reads what is remembered, marks the rest as wanted, and looks until that is answered.
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Kind } from '../../../model/vocabulary.ts';
import { hostOf } from '../../../util/url-parts.ts';
import { answerId, hostId, requestedAs, serves, type Wish } from '../../records/verifier/rules.ts';
import type { Context } from '../../store/context.ts';
import { batches } from '../../store/rows.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import type { AnswerRow, Part, Sighting } from '../../store/schema/verifier.ts';
import { SECOND } from '../../store/time.ts';
import { perProcess } from './per-process.ts';

export interface Want extends Wish {
  url: string;
  kind: Kind;
  workspaceId: string;
  /** The private ranges that the asker may reach. */
  network: readonly string[];
  /** Ends the wait. The request is still made, and its answer remembered. */
  signal: AbortSignal;
}

export interface Found {
  part: Part;
  /** When its request began. */
  checkedAt: number;
}

interface Waiter extends Want {
  id: string;
  /** When it came, or when its host was last known to be worked on. */
  heardAt: number;
  /** The `checkedAt` of the answer that did not serve it. Undefined until it has been marked as wanted. */
  passedOver?: number;
  resolve(found: Found | undefined): void;
}

/** Longer than a link's two tries, and than the longest pause that a host may ask for. */
const PATIENCE = 45 * SECOND;
const SHORTEST_REST_MS = 15;
const LONGEST_REST_MS = 500;

class Desk {
  readonly #context: Context;
  readonly #waiting = new Set<Waiter>();
  #looking = false;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Undefined when the wait has ended, or nobody seems to work on its host. Never rejects. */
  find(want: Want): Promise<Found | undefined> {
    const { config, now } = this.#context;
    return new Promise((resolve) => {
      this.#waiting.add({
        ...want,
        id: answerId(config.region, want.workspaceId, want.network, want.kind, want.url),
        heardAt: now(),
        resolve,
      });
      if (!this.#looking) void this.#look();
    });
  }

  async #look(): Promise<void> {
    this.#looking = true;
    for (let rest = 0; await sleep(SHORTEST_REST_MS + rest).then(() => this.#waiting.size > 0); ) {
      const began = performance.now();
      try {
        for (const batch of batches([...this.#waiting], 500)) await this.#serve(batch);
        await this.#renewPatience();
        // However many wait, looking takes a small share of the time.
        rest = Math.min(LONGEST_REST_MS, 3 * (performance.now() - began));
      } catch (error) {
        if ([...this.#waiting].some(({ signal }) => !signal.aborted))
          this.#context.log.warn({ err: error }, 'could not ask the verifier');
        rest = LONGEST_REST_MS;
      }
      const overdue = this.#context.now() - PATIENCE - 5 * SECOND;
      for (const waiter of this.#waiting) if (waiter.signal.aborted || waiter.heardAt < overdue) this.#release(waiter, undefined);
    }
    this.#looking = false;
  }

  #release(waiter: Waiter, found: Found | undefined): void {
    this.#waiting.delete(waiter);
    waiter.resolve(found);
  }

  async #serve(waiters: Waiter[]): Promise<void> {
    const { db, now } = this.#context;
    const ids = [...new Set(waiters.map(({ id }) => id))];
    const rows = await db
      .selectFrom('answers')
      .select(['id', 'checkedAt', 'part'])
      .where('id', 'in', ids)
      .where('part', 'is not', null)
      .execute();
    const known = new Map(rows.map((row) => [row.id, row]));
    const unserved = new Map<Waiter, number>();
    for (const waiter of waiters) {
      const { checkedAt = 0, part: stored = null } = known.get(waiter.id) ?? {};
      if (checkedAt === waiter.passedOver) continue;
      const part = fromJson(stored);
      const remembered = waiter.passedOver === undefined;
      // What was requested for this waiter is never too old, however long the host made it wait.
      if (part && serves(part, checkedAt, waiter, remembered ? now() : checkedAt)) this.#release(waiter, { part, checkedAt });
      else unserved.set(waiter, checkedAt);
    }
    if (unserved.size === 0) return;
    await this.#markWanted(unserved);
    for (const [waiter, checkedAt] of unserved) waiter.passedOver = checkedAt;
    this.#context.jobs.wake();
  }

  async #markWanted(unserved: Map<Waiter, number>): Promise<void> {
    const { db, now, config } = this.#context;
    const rows = new Map<string, AnswerRow>();
    for (const [{ id, url, kind, network, since, browser }, checkedAt] of unserved) {
      const other = rows.get(id);
      rows.set(id, {
        id,
        region: config.region,
        host: hostOf(url),
        url,
        kind: requestedAs(kind),
        trusted: network.length > 0 ? 1 : 0,
        checkedAt: 0,
        wantedSince: Math.max(since, checkedAt + 1, other?.wantedSince ?? 0),
        wantsBrowser: browser ? 1 : (other?.wantsBrowser ?? 0),
        queuedAt: now(),
        part: null,
        history: toJson<Sighting[]>([]),
      });
    }
    const greater = (column: string) => {
      const [old, given] = [sql.ref(`answers.${column}`), sql.ref(`excluded.${column}`)];
      return sql<never>`case when ${old} > ${given} then ${old} else ${given} end`;
    };
    await db
      .insertInto('answers')
      .values([...rows.keys()].sort().map((id) => rows.get(id) as AnswerRow))
      .onConflict((conflict) =>
        conflict
          .column('id')
          .doUpdateSet((eb) => ({
            wantedSince: greater('wantedSince'),
            wantsBrowser: greater('wantsBrowser'),
            queuedAt: eb.fn.coalesce('answers.queuedAt', 'excluded.queuedAt'),
          }))
          // The answer may have come since it was looked for.
          .whereRef('answers.checkedAt', '<', 'excluded.wantedSince'),
      )
      .execute();
  }

  /** A long line is no reason to go round it, which would undo the host's pace. Only a line that stands still is. */
  async #renewPatience(): Promise<void> {
    const { db, now, config } = this.#context;
    const impatient = [...this.#waiting].filter(({ heardAt }) => now() - heardAt > PATIENCE);
    for (const batch of batches(impatient, 500)) {
      const ids = batch.map(({ url }) => hostId(config.region, hostOf(url)));
      const hosts = await db
        .selectFrom('hosts')
        .selectAll()
        .where('id', 'in', [...new Set(ids)])
        .execute();
      const answeredAt = new Map(hosts.map((host) => [host.id, host.answeredAt]));
      for (const [at, waiter] of batch.entries())
        waiter.heardAt = Math.max(waiter.heardAt, answeredAt.get(ids[at] as string) ?? 0);
    }
  }
}

export const deskOf = perProcess((context) => new Desk(context));
