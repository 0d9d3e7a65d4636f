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
  /** May be called again for an id whose work is done, or was cut short. `stop` fires when the process is to end. */
  work(context: Context, id: string, stop: AbortSignal): Promise<void>;
}

export interface Jobs {
  /** Looks for work now, not at the next tick. Call it after the rows are committed. */
  wake(): void;
  /** Resolves when the jobs have come to rest, or have had their time to. */
  stop(): Promise<void>;
}
