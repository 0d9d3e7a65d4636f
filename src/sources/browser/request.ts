// A request that Chromium has paused, in the engine's terms.
import type { Headers } from '../../model/outcome.ts';
import { type RequestSummary, roleOf } from './admission.ts';
import type { PausedRequest } from './chromium.ts';

export type RequestHeaders = Record<string, string>;

export interface PageRequest extends RequestSummary {
  headers: RequestHeaders;
  inMainFrame: boolean;
}

export function requestOf({ request, resourceType, frameId }: PausedRequest, mainFrame: string): PageRequest {
  const { url, method } = request;
  const headers = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]));
  const inMainFrame = frameId === mainFrame;
  const parts = request.postDataEntries?.map(({ bytes }) => Buffer.from(bytes ?? '', 'base64')) ?? [];
  const body = method === 'GET' || method === 'HEAD' ? undefined : Buffer.concat(parts);
  return { url, method, role: roleOf(resourceType, inMainFrame, headers), headers, inMainFrame, body };
}

/** Chromium adds Accept-Language and Accept-Encoding only after it has paused a request. */
export function headersToSend({ headers }: PageRequest, credentials: RequestHeaders | undefined): RequestHeaders {
  const all: RequestHeaders = {
    'accept-language': 'en-US,en;q=0.9',
    ...headers,
    'accept-encoding': 'gzip, deflate, br',
    ...credentials,
  };
  if (credentials?.cookie && headers.cookie) all.cookie = `${credentials.cookie}; ${headers.cookie}`;
  return all;
}

export function answerHeadersOf({ responseHeaders = [] }: PausedRequest): Headers {
  const joined = new Map<string, string>();
  for (const { name, value } of responseHeaders) {
    const before = joined.get(name.toLowerCase());
    joined.set(name.toLowerCase(), before === undefined ? value : `${before}\n${value}`);
  }
  return Object.fromEntries(joined);
}
