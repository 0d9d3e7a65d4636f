// Work is a row first and a job second. A kind of job says which rows want work, so a restart finds them all again.
import type { Context } from '../context.ts';

/** An id that any process may work on, or one that has to be worked on in a region. */
export type Due = string | { id: string; region: string };

export interface JobKind {
  /** How many run at once in one process. */
  concurrency(context: Context): number;
  /**
   * Up to `limit` ids that want work now, most urgent first. Those being worked on may be among them.
   * Every process asks, and passes over the ids of other regions than `context.config.region`: leave those out.
   */
  due(context: Context, limit: number): Promise<Due[]>;
  /** May be called again for an id whose work is done, or was cut short. `stop` fires when this process is to let go of it. */
  work(context: Context, id: string, stop: AbortSignal): Promise<void>;
}

/** The right to work on an id. */
export interface Claim {
  id: string;
  /** Fired when the process is to end, or the claim has passed to another. */
  ending: AbortController;
  /** Never rejects. */
  release(): Promise<void>;
}

/** Sees to it that an id is worked on in one place at a time. */
export interface JobSource {
  /** Claims what is due, most urgent first, one each time that it is asked for the next. */
  claims(name: string, kind: JobKind): AsyncIterable<Claim>;
  close(): Promise<void>;
}

export interface Jobs {
  /** Looks for work now, not at the next tick. Call it after the rows are committed. */
  wake(): void;
  /** Resolves when the jobs have come to rest, or have had their time to. */
  stop(): Promise<void>;
}

/** The ids that this process may work on. */
export async function dueHere(context: Context, kind: JobKind, limit: number): Promise<{ id: string; region?: string }[]> {
  const due = await kind.due(context, limit);
  return due.flatMap((each) => (typeof each === 'string' ? { id: each } : each.region === context.config.region ? each : []));
}
