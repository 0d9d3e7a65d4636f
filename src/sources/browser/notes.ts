// What a request that was held back or failed means for the page that made it.

import { startsAsHtml } from '../../engine/extract/content-type.ts';
import type { ProbeContext } from '../../engine/probe/context.ts';
import { looksLikeFile } from '../../engine/verdict/kinds.ts';
import { isGone, statusText } from '../../engine/verdict/status.ts';
import { type Answer, type Cause, isAnswer } from '../../model/outcome.ts';
import { verdictOf } from '../../model/reasons.ts';
import { queryOf } from '../../util/url-parts.ts';
import type { Admission } from './admission.ts';
import type { PageRequest } from './request.ts';
import type { Sight } from './sight.ts';

const MOST_PICTURES = 10_000;

/** Analytics post plain text to other sites, and do not wait for an answer. */
const awaitsAnswer = ({ role, method, headers }: PageRequest, own: boolean): boolean =>
  role === 'socket' || (role === 'data' && (own || method === 'GET' || /json|graphql/i.test(headers['content-type'] ?? '')));

const named = ({ method, url, role }: PageRequest): string =>
  `${role === 'socket' ? 'a WebSocket to' : method} ${url.slice(0, 300)}`;

/** Takes note of a request that was not sent. Returns a sentence for the trace, if it is worth one. */
export function noteRefusal(
  sight: Sight,
  asked: PageRequest,
  admission: Admission,
  { scope, filter }: ProbeContext,
): string | undefined {
  const { url, role } = asked;
  const own = scope.has(url);
  if (admission.type === 'spare' || admission.type === 'send') {
    // A counting pixel is no picture, and its address is new on every page.
    const isFile = looksLikeFile(url) && (own || !queryOf(url));
    const isPicture = role === 'image' || role === 'font' || role === 'media';
    const hasRoom = sight.resources.size < MOST_PICTURES;
    if (isPicture && isFile && hasRoom && filter.skipReason(url, 'link', true)?.reason !== 'action-link')
      sight.resources.set(url, role);
    return undefined;
  }
  const cause = admission.type === 'barred' ? admission.cause : undefined;
  const line = `${named(asked)} was held back. ${cause?.evidence ?? 'It could change something: allow it with --allow-actions.'}`;
  if (cause?.reason === 'action-link' && role === 'data' && asked.method === 'GET') sight.resources.set(url, 'link');
  const matters = awaitsAnswer(asked, own) || role === 'script' || role === 'page';
  if (matters && cause?.reason !== 'ignored') sight.shortfall ??= line;
  else if (awaitsAnswer(asked, own)) sight.deprived ??= line;
  return line;
}

/** Takes note of an answer, or the lack of one. What failed is left to the crawl to confirm. */
export function noteAnswer(sight: Sight, asked: PageRequest, result: Answer | Cause, own: boolean): void {
  const { url, role, method } = asked;
  const status = isAnswer(result) ? result.status : 0;
  // An application's host answers for a lost chunk as for any route.
  const isShell = isAnswer(result) && status === 200 && role !== 'data' && startsAsHtml(result.body);
  const failed = !status || isGone(status) || status >= 500 || isShell;
  if (failed && method === 'GET' && (role === 'script' || role === 'style' || role === 'data'))
    sight.resources.set(url, role === 'style' ? role : 'script');

  const isOurs = !isAnswer(result) && verdictOf(result.reason) === 'skipped';
  const matters = awaitsAnswer(asked, own) || role === 'page' || (role === 'script' && (own || isOurs));
  if (!matters) return;
  if (!isAnswer(result)) sight.shortfall ??= `${named(asked)} got no answer. ${result.evidence}`;
  else if (result.cut) sight.shortfall ??= `${named(asked)} was too large, too slow or cut off.`;
  else if (status === 429 || status >= 500) sight.shortfall ??= `${named(asked)} got ${statusText(status)}.`;
  else if (status === 403) sight.deprived ??= `${named(asked)} got ${statusText(status)}.`;
}
