// Signed as the Standard Webhooks specification says.
import { createHmac, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { SECOND } from '../../store/time.ts';
import type { ChannelDefinition, Failure, Sending } from './definition.ts';
import { type Endpoint, endpointUrl, failureOf, post, webhookUrlInput } from './post.ts';

const PREFIX = 'whsec_';

interface SignedEndpoint extends Endpoint {
  secret: string;
}

export function signature(secret: string, id: string, timestamp: string, body: string): string {
  const key = Buffer.from(secret.slice(PREFIX.length), 'base64');
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
}

function send(sending: Sending<SignedEndpoint>): Promise<Failure | undefined> {
  const { id, alert, destination, now } = sending;
  const body = JSON.stringify({ id, ...alert });
  const timestamp = String(Math.floor(now / SECOND));
  return post(sending, {
    body,
    headers: {
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': signature(destination.secret, id, timestamp, body),
    },
    judge(answer) {
      // A receiver that is being deployed answers all sorts of things. Only 410 Gone asks for no more tries.
      const failure = failureOf(answer, sending);
      return failure && { ...failure, final: answer.status === 410 };
    },
  });
}

export const webhook: ChannelDefinition<SignedEndpoint> = {
  label: 'Webhook',
  ...webhookUrlInput('It gets JSON, signed as the Standard Webhooks specification says.'),
  fields: {
    url: endpointUrl,
    secret: z
      .string()
      .regex(/^whsec_[A-Za-z\d+/]{32,86}={0,2}$/, 'takes whsec_ and then 24 to 64 bytes in base64')
      .optional()
      .describe('Made for you if left out'),
  },
  newSecret: () => PREFIX + randomBytes(32).toString('base64'),
  send,
};
