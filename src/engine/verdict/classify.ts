// Classifies one answer as a hop, a failure or a success. A success may still turn out to be a soft 404.

import type { Answer, Cause } from '../../model/outcome.ts';
import type { Kind } from '../../model/vocabulary.ts';
import { isRedLink } from '../../sites/applications.ts';
import { declaredContent, startsAsHtml } from '../extract/content-type.ts';
import { markupOf } from '../extract/decode.ts';
import { Page, saysNoindex } from '../extract/html.ts';
import { parseRefresh, REFRESH_HOP_SECONDS } from '../extract/refresh.ts';
import { resolver } from '../extract/resolve.ts';
import { interstitialIn } from './interstitials.ts';
import { isFollowed, mustNotBePage } from './kinds.ts';
import { noSiteIn } from './no-site.ts';
import { landerOf, parkedIn } from './parked.ts';
import { failingStatus } from './status.ts';
import { STREAMED_NOT_FOUND, streamsNotFound } from './streamed-not-found.ts';
import { wallIn } from './walls.ts';

export type Classification =
  | { type: 'hop'; to: string; dropsFragment: boolean }
  | { type: 'fails'; cause: Cause }
  | { type: 'works'; page: Page | undefined };

const REDIRECTS = [301, 302, 303, 307, 308];
const fails = (cause: Cause): Classification => ({ type: 'fails', cause });

export const UNWRITTEN: Cause = { reason: 'unwritten-page', evidence: 'The wiki says that this page has not been written.' };

export const wrongType = (kind: Kind): Cause => ({
  reason: 'wrong-type',
  evidence: `It is used as ${kind === 'image' ? 'an image' : kind === 'style' ? 'a stylesheet' : 'a script'}, but the server answers with an HTML page.`,
});

function pageIn({ headers, body }: Answer, kind: Kind): Page | undefined {
  if (!body.length) return undefined;
  const content = declaredContent(headers['content-type']);
  const isPage = isFollowed(kind) && content !== 'unknown' ? content === 'page' : startsAsHtml(body);
  const type = headers['content-type'];
  if (!isPage) return undefined;
  const page = new Page(markupOf(body, type), type?.includes('xhtml+xml'));
  page.noindex ||= saysNoindex(headers['x-robots-tag'] ?? '');
  return page;
}

/** Header bytes reach us as Latin-1. Browsers escape them one by one, which keeps UTF-8 whole. */
const escapeBytes = (value: string): string =>
  value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

function redirectOf(url: string, location: string): Classification {
  const target = resolver(url, undefined, 'utf-8')(escapeBytes(location.split('\n')[0] as string));
  // Another scheme hands the visitor to an application.
  if (!target) return { type: 'works', page: undefined };
  if (!target.valid) return fails({ reason: 'invalid-url', evidence: 'It redirects to an address that is not valid.' });
  return { type: 'hop', to: target.url, dropsFragment: target.fragment !== '' };
}

function refreshOf(url: string, { headers }: Answer, page: Page | undefined): Classification | undefined {
  const fromHeader = parseRefresh(headers.refresh && escapeBytes(headers.refresh));
  const refresh = fromHeader ?? page?.refresh;
  const href = refresh && refresh.seconds <= REFRESH_HOP_SECONDS ? refresh.url : page && landerOf(page);
  const target = href ? resolver(url, fromHeader ? undefined : page?.base, page?.encoding ?? 'utf-8')(href) : undefined;
  return target?.valid && target.url !== url ? { type: 'hop', to: target.url, dropsFragment: true } : undefined;
}

/** The order matters: a bot wall may have any status, and a refresh counts only on a working page. */
export function classifyAnswer(url: string, answer: Answer, kind: Kind, internal: boolean): Classification {
  const { status, headers } = answer;
  const page = pageIn(answer, kind);
  const wall = wallIn(answer, page);
  if (wall) return fails(wall);
  // On the checked site, a stock page is a holding page or an outage.
  const noSite = internal ? undefined : noSiteIn(url, answer, page);
  if (noSite) return fails((page && parkedIn(url, page, internal)) ?? noSite);
  if (status >= 400) return fails(failingStatus(url, answer, page, internal));
  if (REDIRECTS.includes(status) && headers.location) return redirectOf(url, headers.location);
  const refresh = isFollowed(kind) ? refreshOf(url, answer, page) : undefined;
  if (refresh) return refresh;
  if (status < 200 || (REDIRECTS.includes(status) && !page)) {
    return fails({ reason: 'protocol-error', evidence: `The server answered ${status} with nowhere to go and nothing to show.` });
  }
  if (page && mustNotBePage(kind)) return fails(wrongType(kind));
  if (page && (page.application?.unwritten?.test(page.signs) || isRedLink(url))) return fails(UNWRITTEN);
  const interstitial = page && interstitialIn(url, page, internal);
  if (interstitial) return fails(interstitial);
  if (page && streamsNotFound(page, internal)) return fails(STREAMED_NOT_FOUND);
  const parked = page && parkedIn(url, page, internal);
  return parked ? fails(parked) : { type: 'works', page };
}
