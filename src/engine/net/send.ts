import { isAnswer } from '../../model/outcome.ts';
import type { Reason } from '../../model/reasons.ts';
import { VERSION } from '../../util/version.ts';
import type { ConnectorOptions } from './connector.ts';
import { Network } from './network.ts';

export interface SendOptions extends ConnectorOptions {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
  timeoutMs?: number;
  /** The most of the answer that is read. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export type Sent = { status: number; headers: Record<string, string>; text: string } | { failure: Reason; evidence: string };

/** One guarded request to a service, such as a webhook. It follows no redirect, and a network failure does not reject. */
export async function send(options: SendOptions): Promise<Sent> {
  const { method = 'GET', body, timeoutMs = 10_000, maxBytes = 1024 * 1024, signal } = options;
  if (!/^https?:\/\//i.test(options.url) || !URL.canParse(options.url)) {
    return { failure: 'invalid-url', evidence: 'This is not a valid web address.' };
  }
  const url = Object.assign(new URL(options.url), { hash: '' }).href;
  const given = Object.entries(options.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  const headers = { 'user-agent': `Linkproof/${VERSION}`, ...Object.fromEntries(given) };
  const network = new Network({ ...options, concurrency: 1, forHost: () => ({ own: true, concurrency: 1 }) });
  const stop = (): void => network.stop();
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  const result = await network.request({ url, method, headers, body, timeoutMs, wants: () => maxBytes });
  signal?.removeEventListener('abort', stop);
  stop();
  if (!isAnswer(result)) return { failure: result.reason, evidence: result.evidence };
  return { status: result.status, headers: result.headers as Record<string, string>, text: result.body.toString() };
}
