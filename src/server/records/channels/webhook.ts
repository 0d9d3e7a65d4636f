// Signed as the Standard Webhooks specification says.
import { createHmac, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { SECOND } from '../../store/time.ts';
import type { ChannelDefinition, SendFailure, SendRequest } from './definition.ts';
import { type Endpoint, endpointUrl, failureFromResponse, post, webhookUrlInput } from './post.ts';

const PREFIX = 'whsec_';

interface SignedEndpoint extends Endpoint {
  secret: string;
}

export function signature(secret: string, id: string, timestamp: string, body: string): string {
  const key = Buffer.from(secret.slice(PREFIX.length), 'base64');
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
}

function send(request: SendRequest<SignedEndpoint>): Promise<SendFailure | undefined> {
  const { id, alert, destination, now } = request;
  const body = JSON.stringify({ id, ...alert });
  const timestamp = String(Math.floor(now / SECOND));
  return post(request, {
    body,
    headers: {
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': signature(destination.secret, id, timestamp, body),
    },
    judge(response) {
      // A receiver may answer with any error during a deployment, so only 410 Gone ends the retries.
      const failure = failureFromResponse(response, request);
      return failure && { ...failure, final: response.status === 410 };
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
