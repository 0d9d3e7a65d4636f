// Signed as the Standard Webhooks specification says.
import { createHmac, randomBytes } from 'node:crypto';
import { SECOND } from '../../store/time.ts';
import { failureOf, post } from './post.ts';
import type { Sender } from './sender.ts';

const PREFIX = 'whsec_';

export const newSigningSecret = (): string => PREFIX + randomBytes(32).toString('base64');

export function signature(secret: string, id: string, timestamp: string, body: string): string {
  const key = Buffer.from(secret.slice(PREFIX.length), 'base64');
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
}

export const sendWebhook: Sender = (sending) => {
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
};
