// Makes the verifier's requests in a thread, which is replaced now and then.
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { BirpcReturn } from 'birpc';
import { unanswered } from '../../../model/outcome.ts';
import type { Kind } from '../../../model/vocabulary.ts';
import type { Part } from '../../store/schema/verifier.ts';
import { MINUTE, SECOND } from '../../store/time.ts';
import { connectThread } from './rpc.ts';

export interface Errand {
  url: string;
  kind: Kind;
  browser: boolean;
}

export interface Result {
  part: Part;
  /** The host has refused so much that it is left alone. */
  givenUp: boolean;
}

/** What an engine has learnt of hosts and names is meant to last for a run, and would go stale. */
const SHIFT = 5 * MINUTE;
const IDLE = 20 * SECOND;
const MOST_HEAP_MB = 1024;
/** Time to close a browser. */
const GRACE = 3 * SECOND;
const LOST = unanswered({ reason: 'local-failure', evidence: "The server's verifier failed while it checked this." });

export interface RequestFunctions {
  request(errand: Errand): Promise<Result>;
  close(): Promise<void>;
}

/** One thread. It ends when it is over and the last of its users has left. */
export class Shift {
  over = false;
  readonly #worker: Worker;
  readonly #onError: (error: Error) => void;
  readonly #thread: BirpcReturn<RequestFunctions, object>;
  readonly #endsAt = performance.now() + SHIFT;

  #users = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(allowNetwork: readonly string[], onError: (error: Error) => void) {
    this.#onError = onError;
    this.#worker = new Worker(new URL('./request.thread.js', import.meta.url), {
      workerData: allowNetwork,
      resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB },
    });
    this.#thread = connectThread<RequestFunctions, object>(this.#worker, {});
    this.#worker.on('error', onError).on('exit', () => {
      this.over = true;
      this.#thread.$close();
    });
    this.#worker.unref();
  }

  /** Call `leave` afterwards. */
  join(): this {
    clearTimeout(this.#idle);
    this.#users++;
    return this;
  }

  leave(): void {
    if (--this.#users === 0) this.#idle = setTimeout(() => this.#close(), this.over ? 0 : IDLE).unref();
  }

  /** Never rejects. */
  async request(errand: Errand): Promise<Result> {
    this.over ||= performance.now() > this.#endsAt;
    return this.#thread.request(errand).catch((error: Error) => {
      // The thread's state is unknown after an error, so it is replaced.
      this.over = true;
      if (!this.#thread.$closed) this.#onError(error);
      return { part: { outcome: LOST, goesOn: false, hadBrowser: errand.browser }, givenUp: false };
    });
  }

  async #close(): Promise<void> {
    this.over = true;
    await Promise.race([this.#thread.close().catch(() => {}), sleep(GRACE, undefined, { ref: false })]);
    await this.#worker.terminate();
  }
}
