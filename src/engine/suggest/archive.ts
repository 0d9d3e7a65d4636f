// Copies of dead pages, from the Wayback Machine's availability API (https://archive.org/help/wayback_api.php).
import { isIP } from 'node:net';
import type { Message } from '../../model/messages.ts';
import { isAnswer } from '../../model/outcome.ts';
import type { ReportLink } from '../../model/report.ts';
import { hostnameOf, hostOf } from '../../util/url-parts.ts';
import type { ProbeContext } from '../probe/context.ts';
import { statusText } from '../verdict/status.ts';

const WAYBACK = 'https://archive.org/wayback/available';
/** It is a free service, and is asked for one link at a time. */
const MOST_LOOKUPS = 200;
const FAILURES_TO_STOP = 3;
const ANSWER_BYTES = 64 * 1024;
const PRIVATE_NAME = /^[^.]*$|^\[|\.(?:localhost|local|internal|intranet|lan|corp|home\.arpa)$/;

/** The copy in an answer of the API. Throws when it is no such answer. */
function copyIn(text: string, endpoint: string): string | undefined {
  const { available, status, url } = JSON.parse(text).archived_snapshots.closest ?? {};
  // A capture of an error or a redirect is no copy of the page.
  if (available !== true || String(status) !== '200' || !/^https?:\/\//.test(url)) return undefined;
  const copy = new URL(url);
  if (copy.host === 'web.archive.org') return Object.assign(copy, { protocol: 'https:' }).href;
  return copy.host === hostOf(endpoint) ? copy.href : undefined;
}

/** A lookup reveals the URL to the archive, so only public URLs are looked up. */
function mayAsk({ url, verdict, reason }: ReportLink, { identity }: ProbeContext, ownArchive: boolean): boolean {
  if (
    verdict !== 'broken' ||
    reason === 'invalid-url' ||
    reason === 'wrong-type' ||
    !/^https?:\/\/[^/@]*\//.test(url) ||
    url.includes('***')
  )
    return false;
  const name = hostnameOf(url);
  return !Object.keys(identity.credentials(url, true) ?? {}).length && (ownArchive || !(isIP(name) || PRIVATE_NAME.test(name)));
}

/** Suggests a copy for each dead link that has no other suggestion. Resolves to a notice if some could not be looked up. */
export async function addArchiveCopies(
  links: readonly ReportLink[],
  context: ProbeContext,
  mirror: string | undefined,
): Promise<Message[]> {
  const endpoint = new URL(mirror ?? WAYBACK).href;
  const dead = links.filter((link) => !link.suggestions && mayAsk(link, context, mirror !== undefined));
  const headers = { 'user-agent': context.identity.userAgent, accept: 'application/json' };
  let why = `It is asked about ${MOST_LOOKUPS} links at most.`;
  let answered = 0;
  let failures = 0;
  for (const link of dead.slice(0, MOST_LOOKUPS)) {
    const url = Object.assign(new URL(endpoint), { search: new URLSearchParams({ url: link.url }).toString() }).href;
    const result = await context.network.request({
      url,
      method: 'GET',
      headers,
      timeoutMs: context.timeoutMs * 2,
      wants: () => ANSWER_BYTES,
    });
    try {
      if (!isAnswer(result) || result.status !== 200) throw new Error();
      const copy = copyIn(result.body.toString(), endpoint);
      if (copy) link.suggestions = [{ kind: 'archive', url: copy, sure: false }];
      answered++;
      failures = 0;
    } catch {
      why = !isAnswer(result)
        ? result.evidence
        : result.status === 200
          ? 'Its answer could not be read.'
          : `It answered ${statusText(result.status)}.`;
      if (++failures >= FAILURES_TO_STOP || (isAnswer(result) && result.status === 429)) break;
    }
  }
  return answered === dead.length ? [] : [{ code: 'archive-unanswered', links: dead.length - answered, why }];
}
