// Waits for the verifier's answers: reads stored ones, queues the rest, and polls until they are answered.
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Kind } from '../../../model/vocabulary.ts';
import { hostOf } from '../../../util/url-parts.ts';
import { type AnswerRequirements, answerId, hostId, isUsable, requestedAs } from '../../records/verifier/rules.ts';
import type { Context } from '../../store/context.ts';
import { batches } from '../../store/rows.ts';
import { fromJson, toJson } from '../../store/schema/json.ts';
import type { ChainSegment, HistoryEntry, VerifierAnswerRow } from '../../store/schema/verifier.ts';
import { SECOND } from '../../store/time.ts';
import { perProcess } from './per-process.ts';

export interface AnswerRequest extends AnswerRequirements {
  url: string;
  kind: Kind;
  workspaceId: string;
  /** The private ranges that the asker may reach. */
  network: readonly string[];
  /** Ends the wait. The request is still made, and its answer remembered. */
  signal: AbortSignal;
}

export interface FoundAnswer {
  part: ChainSegment;
  /** When its request began. */
  checkedAt: number;
}

interface Waiter extends AnswerRequest {
  id: string;
  /** When it began to wait, or when its host last answered anything. */
  progressAt: number;
  /** The `checkedAt` of the stored answer that it could not use. Undefined until it has been queued. */
  rejectedCheckedAt?: number;
  resolve(found: FoundAnswer | undefined): void;
}

/** Longer than a link's two tries, and than the longest pause that a host may ask for. */
const STALL_TIMEOUT = 45 * SECOND;
const MIN_POLL_MS = 15;
const MAX_POLL_MS = 500;

class PendingAnswers {
  readonly #context: Context;
  readonly #waiting = new Set<Waiter>();
  #polling = false;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Undefined when the signal has fired, or the host's queue has stalled. Never rejects. */
  find(request: AnswerRequest): Promise<FoundAnswer | undefined> {
    const { config, now } = this.#context;
    return new Promise((resolve) => {
      this.#waiting.add({
        ...request,
        id: answerId(config.region, request.workspaceId, request.network, request.kind, request.url),
        progressAt: now(),
        resolve,
      });
      if (!this.#polling) void this.#poll();
    });
  }

  async #poll(): Promise<void> {
    this.#polling = true;
    for (let delay = 0; await sleep(MIN_POLL_MS + delay).then(() => this.#waiting.size > 0); ) {
      const began = performance.now();
      try {
        for (const batch of batches([...this.#waiting], 500)) await this.#answerOrQueue(batch);
        await this.#extendTimeouts();
        // Keeps polling to about a quarter of the time, however many wait.
        delay = Math.min(MAX_POLL_MS, 3 * (performance.now() - began));
      } catch (error) {
        if ([...this.#waiting].some(({ signal }) => !signal.aborted))
          this.#context.log.warn({ err: error }, 'could not ask the verifier');
        delay = MAX_POLL_MS;
      }
      const overdue = this.#context.now() - STALL_TIMEOUT - 5 * SECOND;
      for (const waiter of this.#waiting)
        if (waiter.signal.aborted || waiter.progressAt < overdue) this.#release(waiter, undefined);
    }
    this.#polling = false;
  }

  #release(waiter: Waiter, found: FoundAnswer | undefined): void {
    this.#waiting.delete(waiter);
    waiter.resolve(found);
  }

  async #answerOrQueue(waiters: Waiter[]): Promise<void> {
    const { db, now } = this.#context;
    const ids = [...new Set(waiters.map(({ id }) => id))];
    const rows = await db
      .selectFrom('answers')
      .select(['id', 'checkedAt', 'part'])
      .where('id', 'in', ids)
      .where('part', 'is not', null)
      .execute();
    const known = new Map(rows.map((row) => [row.id, row]));
    const unanswered = new Map<Waiter, number>();
    for (const waiter of waiters) {
      const { checkedAt = 0, part: stored = null } = known.get(waiter.id) ?? {};
      if (checkedAt === waiter.rejectedCheckedAt) continue;
      const part = fromJson(stored);
      const remembered = waiter.rejectedCheckedAt === undefined;
      // An answer requested for this waiter never expires, however long the host's queue took.
      if (part && isUsable(part, checkedAt, waiter, remembered ? now() : checkedAt)) this.#release(waiter, { part, checkedAt });
      else unanswered.set(waiter, checkedAt);
    }
    if (unanswered.size === 0) return;
    await this.#queue(unanswered);
    for (const [waiter, checkedAt] of unanswered) waiter.rejectedCheckedAt = checkedAt;
    this.#context.jobs.wake();
  }

  async #queue(unanswered: Map<Waiter, number>): Promise<void> {
    const { db, now, config } = this.#context;
    const rows = new Map<string, VerifierAnswerRow>();
    for (const [{ id, url, kind, network, since, browser }, checkedAt] of unanswered) {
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
        history: toJson<HistoryEntry[]>([]),
      });
    }
    const greater = (column: string) => {
      const [old, given] = [sql.ref(`answers.${column}`), sql.ref(`excluded.${column}`)];
      return sql<never>`case when ${old} > ${given} then ${old} else ${given} end`;
    };
    await db
      .insertInto('answers')
      .values([...rows.keys()].sort().map((id) => rows.get(id) as VerifierAnswerRow))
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

  /** Bypass the verifier only when this host's queue has stalled, or its rate limit is lost. */
  async #extendTimeouts(): Promise<void> {
    const { db, now, config } = this.#context;
    const nearTimeout = [...this.#waiting].filter(({ progressAt }) => now() - progressAt > STALL_TIMEOUT);
    for (const batch of batches(nearTimeout, 500)) {
      const ids = batch.map(({ url }) => hostId(config.region, hostOf(url)));
      const hosts = await db
        .selectFrom('hosts')
        .selectAll()
        .where('id', 'in', [...new Set(ids)])
        .execute();
      const answeredAt = new Map(hosts.map((host) => [host.id, host.answeredAt]));
      for (const [at, waiter] of batch.entries())
        waiter.progressAt = Math.max(waiter.progressAt, answeredAt.get(ids[at] as string) ?? 0);
    }
  }
}

export const pendingAnswersOf = perProcess((context) => new PendingAnswers(context));
