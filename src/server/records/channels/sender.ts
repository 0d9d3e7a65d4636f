import type { Config } from '../../store/config.ts';
import type { Alert, Recipients } from '../../store/schema/alerts.ts';

/** A channel's sealed part. Each type uses its own fields. */
export interface Destination {
  url: string;
  to: string[];
  secret: string;
  routingKey: string;
}

export interface Sending {
  /** The same for every attempt, so that a receiver can tell a repeat. */
  id: string;
  alert: Alert;
  destination: Destination;
  config: Config;
  allowNetwork: string[];
  now: number;
  /** For email: how earlier attempts went, and the addresses that still wait for an earlier alert of the monitor. */
  recipients?: Recipients;
  heldBack?: string[];
}

export interface Failure {
  error: string;
  /** Trying again cannot help. */
  final: boolean;
  /** How long the service asked us to wait. */
  waitMs?: number;
  /** For email: the addresses that need no further attempt. */
  recipients?: Recipients;
}

/** Resolves to undefined once the alert is accepted. */
export type Sender = (sending: Sending) => Promise<Failure | undefined>;
