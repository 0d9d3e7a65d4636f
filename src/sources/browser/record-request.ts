// Records in the snapshot what a blocked or failed request means for the page.

import { startsAsHtml } from '../../engine/extract/content-type.ts';
import type { ProbeContext } from '../../engine/probe/context.ts';
import { looksLikeFile } from '../../engine/verdict/kinds.ts';
import { isGone, statusText } from '../../engine/verdict/status.ts';
import { type Answer, type Cause, isAnswer } from '../../model/outcome.ts';
import { verdictOf } from '../../model/reasons.ts';
import { queryOf } from '../../util/url-parts.ts';
import type { Admission } from './admission.ts';
import type { PageRequest } from './request.ts';
import type { PageSnapshot } from './snapshot.ts';

const MOST_RESOURCES = 10_000;

/** Analytics post plain text to other sites, and do not wait for an answer. */
const awaitsAnswer = ({ role, method, headers }: PageRequest, own: boolean): boolean =>
  role === 'socket' || (role === 'data' && (own || method === 'GET' || /json|graphql/i.test(headers['content-type'] ?? '')));

const describeRequest = ({ method, url, role }: PageRequest): string =>
  `${role === 'socket' ? 'a WebSocket to' : method} ${url.slice(0, 300)}`;

/** Records a request that was not sent. Returns a line for the trace, unless the request was merely unneeded. */
export function recordRefusal(
  snapshot: PageSnapshot,
  request: PageRequest,
  admission: Admission,
  { scope, filter }: ProbeContext,
): string | undefined {
  const { url, role } = request;
  const own = scope.has(url);
  if (admission.type === 'unneeded' || admission.type === 'send') {
    // Tracking pixels are left out: their URL differs on every page.
    const isFile = looksLikeFile(url) && (own || !queryOf(url));
    const isMedia = role === 'image' || role === 'font' || role === 'media';
    const hasRoom = snapshot.resources.size < MOST_RESOURCES;
    if (isMedia && isFile && hasRoom && filter.skipReason(url, 'link', true)?.reason !== 'action-link')
      snapshot.resources.set(url, role);
    return undefined;
  }
  const cause = admission.type === 'skipped' ? admission.cause : undefined;
  const line = `${describeRequest(request)} was blocked. ${cause?.evidence ?? 'It could change something: allow it with --allow-actions.'}`;
  if (cause?.reason === 'action-link' && role === 'data' && request.method === 'GET') snapshot.resources.set(url, 'link');
  const matters = awaitsAnswer(request, own) || role === 'script' || role === 'page';
  if (matters && cause?.reason !== 'ignored') snapshot.incomplete ??= line;
  else if (awaitsAnswer(request, own)) snapshot.dataRefused ??= line;
  return line;
}

/** Records a response, or the lack of one. A failed resource is left to the crawl to confirm. */
export function recordAnswer(snapshot: PageSnapshot, request: PageRequest, result: Answer | Cause, own: boolean): void {
  const { url, role, method } = request;
  const status = isAnswer(result) ? result.status : 0;
  // A single-page application's host answers for a missing script with its HTML shell.
  const isShell = isAnswer(result) && status === 200 && role !== 'data' && startsAsHtml(result.body);
  const failed = !status || isGone(status) || status >= 500 || isShell;
  if (failed && method === 'GET' && (role === 'script' || role === 'style' || role === 'data'))
    snapshot.resources.set(url, role === 'style' ? role : 'script');
  if (failed && own && method === 'GET' && (role === 'script' || role === 'data')) snapshot.lostResource = true;

  const wasSkipped = !isAnswer(result) && verdictOf(result.reason) === 'skipped';
  const matters = awaitsAnswer(request, own) || role === 'page' || (role === 'script' && (own || wasSkipped));
  if (!matters) return;
  if (!isAnswer(result)) snapshot.incomplete ??= `${describeRequest(request)} got no answer. ${result.evidence}`;
  else if (result.cut) snapshot.incomplete ??= `${describeRequest(request)} was too large, too slow or cut off.`;
  else if (status === 429 || status >= 500) snapshot.incomplete ??= `${describeRequest(request)} got ${statusText(status)}.`;
  else if (status === 403) snapshot.dataRefused ??= `${describeRequest(request)} got ${statusText(status)}.`;
}
