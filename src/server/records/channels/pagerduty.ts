// The Events API v2. PagerDuty pages once for a dedup key, so each episode of an incident has a key of its own.

import { z } from 'zod';
import type { Alert } from '../../store/schema/alerts.ts';
import { paragraphsOf } from '../alerts/compose.ts';
import { needsAction } from '../alerts/events.ts';
import type { ChannelDefinition, SendFailure, SendRequest } from './definition.ts';
import { type Endpoint, endpointUrl, post } from './post.ts';

const US_URL = 'https://events.pagerduty.com/v2/enqueue';
const EU_URL = 'https://events.eu.pagerduty.com/v2/enqueue';

interface Service extends Endpoint {
  routingKey: string;
}

function trigger(alert: Alert, key: string): object {
  return {
    event_action: 'trigger',
    dedup_key: key,
    payload: {
      summary: alert.title,
      source: alert.monitor ? new URL(alert.monitor.url).host : 'Linkproof',
      severity: alert.firstRun || alert.event === 'test' ? 'info' : alert.incident?.cause === 'start-page' ? 'critical' : 'error',
      timestamp: alert.timestamp,
      custom_details: { details: paragraphsOf(alert, 10_000).join('\n\n') },
    },
    client: 'Linkproof',
    client_url: alert.link,
  };
}

function eventsOf(id: string, alert: Alert): object[] {
  const resolve = (key: string): object => ({ event_action: 'resolve', dedup_key: key });
  if (!alert.incident) return [trigger(alert, id), resolve(id)];
  const { id: incident, episode } = alert.incident;
  const keyOf = (number: number): string => `linkproof-${incident}-${number}`;
  if (alert.event === 'incident.acknowledged') return [{ event_action: 'acknowledge', dedup_key: keyOf(episode) }];
  // Each episode's alert takes the place of the one before. A key that PagerDuty does not know is no error.
  const earlier = episode > 1 ? [resolve(keyOf(episode - 1))] : [];
  return needsAction(alert.event) ? [trigger(alert, keyOf(episode)), ...earlier] : [resolve(keyOf(episode))];
}

async function send(request: SendRequest<Service>): Promise<SendFailure | undefined> {
  for (const event of eventsOf(request.id, request.alert)) {
    const failure = await post(request, { body: JSON.stringify({ routing_key: request.destination.routingKey, ...event }) });
    if (failure) return failure;
  }
  return undefined;
}

export const pagerduty: ChannelDefinition<Service> = {
  label: 'PagerDuty',
  fields: {
    routingKey: z
      .string()
      .trim()
      .regex(/^\w{32}$/, 'takes the 32 characters of an Events API v2 integration key'),
    url: endpointUrl.optional().describe(`${EU_URL} for an account in the EU`),
  },
  form: [
    { name: 'routingKey', label: 'Integration key', kind: 'key', hint: 'Of an Events API v2 integration.' },
    { name: 'url', label: 'Service region', kind: 'choice', options: { [US_URL]: 'US', [EU_URL]: 'EU' } },
  ],
  defaults: { url: US_URL },
  mirrorsIncidents: true,
  send,
};
