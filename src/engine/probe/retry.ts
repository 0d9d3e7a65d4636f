// One hop, asked until its answer can be believed: second tries, and waiting out a throttle.

import { type Answer, type Cause, type Headers, isAnswer, type Method } from '../../model/outcome.ts';
import { hasTrait } from '../../model/reasons.ts';
import { hostOf } from '../../util/url-parts.ts';
import { declaredContent } from '../extract/content-type.ts';
import { type Classification, classifyAnswer } from '../verdict/classify.ts';
import { isFollowed } from '../verdict/kinds.ts';
import { failingConnection, statusText } from '../verdict/status.ts';
import type { ProbeContext } from './context.ts';
import type { ProbeJob } from './job.ts';
import { Patience } from './rate-limit-retry.ts';

export interface Tried {
  classification: Classification;
  answer?: Answer;
}

export const MAX_SITEMAP_BYTES = 50 * 1024 * 1024;
/** Enough to get past the scripts and styles that some pages put before their first heading. */
const VERDICT_BYTES = 512 * 1024;
const SNIFFED_BYTES = 2048;
const SECOND_TRY_MS = 1500;

function bytesWanted(
  job: ProbeJob,
  needs: ReturnType<ProbeJob['needs']>,
  maxPageBytes: number,
  status: number,
  headers: Headers,
): number {
  const content = declaredContent(headers['content-type']);
  const verdictBytes = Math.min(VERDICT_BYTES, maxPageBytes);
  // One wall answers 307, and shows itself only in the body.
  if (status >= 300) return content === 'other' || (status < 400 && status !== 307 && headers.location) ? 0 : verdictBytes;
  if (needs === 'bytes') return MAX_SITEMAP_BYTES;
  if (needs && (content === 'page' || content === 'stylesheet' || content === 'unknown')) return maxPageBytes;
  if (content === 'page' || content === 'unknown') return verdictBytes;
  return isFollowed(job.kind) ? 0 : SNIFFED_BYTES;
}

function describe(result: Answer | Cause): string {
  if (!isAnswer(result)) return result.evidence;
  const type = result.headers['content-type']?.split(';')[0];
  return [statusText(result.status), type, result.body.length && `${result.body.length} bytes read`].filter(Boolean).join(', ');
}

/** A HEAD gets one try, since a GET follows any failure; only a throttle is waited out for it. */
export async function tryHop(context: ProbeContext, job: ProbeJob, url: string, method: Method, cookies: string): Promise<Tried> {
  const { network, identity, trace } = context;
  const needs = job.needs(url);
  const headers = identity.headers(url, job.kind, needs !== undefined, cookies);
  const wants = (status: number, head: Headers): number => bytesWanted(job, needs, context.maxPageBytes, status, head);
  const internal = job.internal && (url === job.url || job.isStart || hostOf(url) === hostOf(job.url));
  let timeoutMs = context.timeoutMs;
  let mayTryAgain = method === 'GET' && !job.isGuess;
  let patience: Patience | undefined;

  for (;;) {
    const result = await network.request(
      { url, method, headers, timeoutMs, wants, needsWholeBody: needs !== undefined, isRetry: timeoutMs > context.timeoutMs },
      job.rank,
    );
    trace?.(job.url, `${method} ${url} → ${describe(result)}`);
    const tried: Tried = isAnswer(result)
      ? { classification: classifyAnswer(url, result, job.kind, internal), answer: result }
      : { classification: { type: 'fails', cause: failingConnection(url, result, internal) } };
    const { classification: reading, answer } = tried;
    const brokeOff = needs !== undefined && answer?.cut === 'connection';
    const reason = reading.type === 'fails' ? reading.cause.reason : brokeOff ? 'connection-lost' : undefined;
    if (!reason) return tried;

    const lane = network.queueOf(hostOf(url));
    if (reason === 'rate-limited' && answer) {
      patience ??= new Patience(network, lane);
      const waitMs = patience.refused(answer);
      // A guess that is always refused must not use up the patience that the whole host is given.
      if (waitMs === undefined || (job.isGuess && patience.refusals > 1)) return tried;
      trace?.(
        job.url,
        waitMs ? 'Only this URL is turned away, so it waits by itself.' : 'The host asks for fewer requests: pausing it.',
      );
      job.releaseSlot();
      if (waitMs) await network.sleep(waitMs);
    } else if (mayTryAgain && reason === 'timeout') {
      timeoutMs *= 2;
      mayTryAgain = false;
    } else if (mayTryAgain && hasTrait(reason, 'retried')) {
      mayTryAgain = false;
      job.releaseSlot();
      await network.sleep(SECOND_TRY_MS);
    } else {
      if (reason === 'timeout' && method === 'GET' && !job.isGuess) lane.silentUrls++;
      network.cancelIfGivenUp(lane);
      return tried;
    }
  }
}
