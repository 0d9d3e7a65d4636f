import { STATUS_CODES } from 'node:http';
import { unescape as percentDecode } from 'node:querystring';
import { z } from 'zod';
import { send } from '../../../engine/net/send.ts';
import { webUrl } from '../../../model/settings/values.ts';
import { oneLine } from '../../../util/plain-text.ts';
import { VERSION } from '../../../util/version.ts';
import { SECOND } from '../../store/time.ts';
import type { ChannelDefinition, Failure, Sending } from './definition.ts';

const TIMEOUT = 15 * SECOND;

export interface Endpoint {
  url: string;
}

export const endpointUrl = z.string().trim().max(2000).pipe(webUrl);

/** The fields and the form of a service that needs only a webhook's URL. */
export const webhookUrlInput = (hint: string): Pick<ChannelDefinition, 'fields' | 'form'> => ({
  fields: { url: endpointUrl },
  form: [{ name: 'url', label: 'Webhook URL', kind: 'url', hint }],
});

export interface Answer {
  status: number;
  headers: Record<string, string>;
  text: string;
}

function retryAfter({ headers }: Answer, now: number): number | undefined {
  const value = headers['retry-after'] ?? '';
  const wait = /^[\d.]+$/.test(value) ? Number(value) * SECOND : Date.parse(value) - now;
  return wait > 0 ? wait : undefined;
}

/** An error page may repeat the address that was asked for, which is the channel's secret. */
function withoutSecrets(text: string, { destination }: Sending): string {
  const parts = Object.values(destination).flatMap((secret) =>
    String(secret ?? '')
      .replace(/^\w+:\/\//, '')
      .split(/[/?&=@:]/),
  );
  return parts.filter((part) => part.length >= 6).reduce((clean, part) => clean.replaceAll(part, '***'), text);
}

/** Any 2xx is success. Of the 4xx, only a timeout and a rate limit are worth another try. */
export function failureOf(answer: Answer, sending: Sending): Failure | undefined {
  const { status, text } = answer;
  if (status >= 200 && status < 300) return undefined;
  const said = oneLine(withoutSecrets(text, sending).slice(0, 200)).trim();
  return {
    error: `The service answered ${[status, STATUS_CODES[status]].join(' ').trim()}${said ? `: ${said}` : '.'}`,
    final: status >= 400 && status < 500 && status !== 408 && status !== 429,
    waitMs: retryAfter(answer, sending.now),
  };
}

export interface Post {
  body: string;
  url?: string;
  headers?: Record<string, string>;
  judge?: typeof failureOf;
}

/** Posts JSON through the same address guard as a crawl. */
export async function post(
  sending: Sending<Endpoint>,
  { body, url = sending.destination.url, headers, judge = failureOf }: Post,
): Promise<Failure | undefined> {
  const target = new URL(url);
  const user = target.username || target.password ? percentDecode(`${target.username}:${target.password}`) : undefined;
  target.username = target.password = '';
  const answer = await send({
    url: target.href,
    method: 'POST',
    headers: {
      'content-type': 'application/json; charset=utf-8',
      'user-agent': `Linkproof/${VERSION}`,
      ...(user && { authorization: `Basic ${Buffer.from(user).toString('base64')}` }),
      ...headers,
    },
    body,
    allowNetwork: sending.allowNetwork,
    timeoutMs: TIMEOUT,
  });
  if (!('failure' in answer)) return judge(answer, sending);
  return { error: answer.evidence, final: answer.failure === 'private-address' || answer.failure === 'unsafe-port' };
}
