// Tells a renamed page from a site that redirects every unknown address to one page.

import { randomInt } from 'node:crypto';
import { hasTrait } from '../../model/reasons.ts';
import type { ReportLink } from '../../model/report.ts';
import { originOf, pathOf } from '../../util/url-parts.ts';
import type { ProbeContext } from '../probe/context.ts';
import { follow } from '../probe/follow.ts';
import { type ProbeJob, singleJob } from '../probe/job.ts';
import { isRenamed, redirectSuggester } from './redirect.ts';

/** Where a request for `url` ends. Undefined when it got no clear answer. */
async function endOf(url: string, { method, internal }: ReportLink, context: ProbeContext): Promise<string | undefined> {
  const job: ProbeJob = { ...singleJob(url, 'link', context), internal, isGuess: true };
  if (job.skipReason(url)) return undefined;
  const end = await follow(context, job, method ?? 'GET');
  return !end.cause || hasTrait(end.cause.reason, 'missing') ? end.url : undefined;
}

/**
 * The links whose redirect to a new name would be a sure fix, but may be a catch-all. A made-up address is requested once for
 * each folder, and must end somewhere else than the link does. With `mayAsk` false, none is requested and none passes.
 */
export async function possibleCatchAlls(
  links: readonly ReportLink[],
  context: ProbeContext,
  mayAsk: boolean,
): Promise<Set<string>> {
  const suggestionFor = redirectSuggester(links);
  const name = `linkproof-${randomInt(1e6)}`;
  const ends = new Map<string, Promise<string | undefined>>();
  const suspects = new Set<string>();
  const test = async (link: ReportLink): Promise<void> => {
    const path = pathOf(link.url).replace(/[^/]+?(\.\w+|\/(?:index\.\w+)?)?$/, `${name}$1`);
    const madeUp = originOf(link.url) + path;
    if (mayAsk && !ends.has(madeUp)) ends.set(madeUp, endOf(madeUp, link, context));
    const end = await ends.get(madeUp);
    if (end === undefined || pathOf(end) === pathOf(link.finalUrl)) suspects.add(link.url);
  };
  await Promise.all(links.filter((link) => suggestionFor(link)?.sure && isRenamed(link)).map(test));
  return suspects;
}
