import type { z } from 'zod';
import type { Config } from '../../store/config.ts';
import type { Alert, Recipients } from '../../store/schema/alerts.ts';

/** A channel's encrypted part. Each type adds its own fields. */
export interface Destination {
  url?: string;
  /** Mail addresses. */
  to?: string[];
  /** Signs the messages. */
  secret?: string;
}

export interface SendRequest<To extends Destination = Destination> {
  /** The same for every attempt, so that a receiver can tell a repeat. */
  id: string;
  alert: Alert;
  destination: To;
  config: Config;
  allowNetwork: string[];
  now: number;
  /** For email: how earlier attempts went, and the addresses that still wait for an earlier alert of the monitor. */
  recipients?: Recipients;
  heldBack?: string[];
}

export interface SendFailure {
  error: string;
  /** Trying again cannot help. */
  final: boolean;
  /** How long the service asked us to wait. */
  waitMs?: number;
  /** For email: the addresses that need no further attempt. */
  recipients?: Recipients;
}

/** An input of the dashboard's form. `name` is that of a field. */
export interface FormInput {
  name: string;
  label: string;
  /** `url` and `key` are secrets, which are never shown again. A `list` has commas between its items. */
  kind: 'url' | 'key' | 'list' | 'choice';
  hint?: string;
  /** For a `choice` of URLs: the label of each. The first is the default. */
  options?: Record<string, string>;
}

/** All that is particular to a type of channel. */
export interface ChannelDefinition<To extends Destination = Destination> {
  label: string;
  /** What the API takes, beside `type` and `name`. */
  fields: Record<string, z.ZodType>;
  form: FormInput[];
  /** For the fields that may be left out. */
  defaults?: Partial<To>;
  /** It follows an incident's state, as a pager does: it gets new problems, acknowledgements and the resolution, and nothing else. */
  mirrorsIncidents?: true;
  /** Makes the `secret` of a channel that was given none. */
  newSecret?(): string;
  /** Why this server cannot use such a channel, if it cannot. */
  whyUnavailable?(config: Config): string | undefined;
  /** Resolves to undefined once the alert is accepted. */
  send(sending: SendRequest<To>): Promise<SendFailure | undefined>;
}
