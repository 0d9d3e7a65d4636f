// Work is stored as a row before it becomes a job. Each kind of job says which rows are due, so a restart finds them again.
import type { Context } from '../context.ts';
import type { Db } from '../schema/tables.ts';

/** An id that any process may work on, or one that has to be worked on in a region. */
export type DueId = string | { id: string; region: string };

export interface JobKind {
  /** How many run at once in one process. */
  concurrency(context: Context): number;
  /**
   * Up to `limit` ids that are due, most urgent first. Those being worked on may be among them. Every process calls this, so
   * leave out the ids of regions other than `context.config.region`.
   */
  due(context: Context, limit: number): Promise<DueId[]>;
  /**
   * May be called again for an id whose work is done or was interrupted. `stop` fires when this process must stop working on
   * it.
   */
  work(context: Context, id: string, stop: AbortSignal): Promise<void>;
}

/** What it means when a kind of job fails. */
export interface FailurePolicy {
  /** What the job does, for people: "Confirming and rechecking links". */
  label: string;
  /** Who is shown the failure. Without this, only administrators are. */
  ownerOf?(db: Db, id: string): Promise<Owner | undefined>;
  /** Ends the row as failed after the last attempt. Without this, the job is set aside and started again later. */
  giveUp?(context: Context, id: string, error: string): Promise<unknown>;
}

export interface Owner {
  workspaceId: string | null;
  monitorId?: string;
}

export interface RegisteredKind extends JobKind, FailurePolicy {
  name: string;
  /** Whether its ids are for any process, for one region, or some of each. */
  scope: 'shared' | 'regional' | 'both';
}

/** One id of one kind. */
export interface Task {
  kind: RegisteredKind;
  id: string;
  region?: string;
}

/** Runs tasks, each in one place at a time: BullMQ with PostgreSQL, and this process alone with SQLite. */
export interface Runner {
  /** Takes as many of a kind's tasks as there is room for. `findDue` gives those that are being worked on too. */
  fill(kind: RegisteredKind, findDue: (limit: number) => Promise<Task[]>): Promise<void>;
  /** Called for as long as the database does not answer. */
  noteOutage?(): void;
  /** Starts no more tasks, and resolves when those under way have ended. */
  drain(): Promise<unknown>;
  close?(): Promise<unknown>;
}
