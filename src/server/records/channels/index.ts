import type { ChannelDefinition } from './definition.ts';
import { discord } from './discord.ts';
import { email } from './email.ts';
import { pagerduty } from './pagerduty.ts';
import { slack } from './slack.ts';
import { teams } from './teams.ts';
import { webhook } from './webhook.ts';

/** Every type of channel, in the dashboard's order. The API's schema, the form and the deliveries all follow from this. */
export const CHANNELS: Record<string, ChannelDefinition> = {
  email,
  slack,
  discord,
  teams,
  pagerduty,
  webhook,
};

export function definitionOf({ type }: { type: string }): ChannelDefinition {
  const definition = CHANNELS[type];
  if (!definition) throw new Error(`This version of Linkproof has no channel of type ${type}.`);
  return definition;
}
