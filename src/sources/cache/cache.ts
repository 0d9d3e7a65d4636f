// --cache: stores the links to other sites that work, and answers for them in later runs.

import { createHash } from 'node:crypto';
import { packAnchors, unpackAnchors } from '../../engine/extract/fragments.ts';
import type { ProbeContext, Source } from '../../engine/probe/context.ts';
import type { Probed, ProbeJob } from '../../engine/probe/job.ts';
import { chainCause } from '../../engine/verdict/chain.ts';
import { EMPTY_LIST, type Outcome } from '../../model/outcome.ts';
import { verdictOf } from '../../model/reasons.ts';
import { ANSWER_SETTINGS, type Settings, settingOf } from '../../model/settings/schema.ts';
import { toMilliseconds } from '../../model/settings/values.ts';
import { describeFileError } from '../../util/file-errors.ts';
import { chainOf, isPublic } from '../common/links.ts';
import { type CacheEntry, openCache, updateCache } from './cache-file.ts';

const MOST_ANCHOR_TEXT = 256 * 1024;

/** Runs that differ in a setting that changes answers share no entry. */
function settingsHash(settings: Settings, userAgent: string): string {
  const { allowNetwork, proxy } = settings;
  const normalised: Settings = {
    ...settings,
    method: settingOf(settings, 'method'),
    userAgent: userAgent.replace(/Linkproof\/[^)\s]+/, ''),
    allowNetwork: allowNetwork?.toSorted(),
    proxy: proxy && new URL(proxy).host,
  };
  const values = ANSWER_SETTINGS.map((name) => normalised[name]);
  return createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 8);
}

function isCacheable(url: string, outcome: Outcome): boolean {
  const { reason } = chainCause(url, outcome, false) ?? outcome;
  return ['ok', 'redirect'].includes(verdictOf(reason)) && !outcome.doubtful && !outcome.seenInBrowser && !outcome.notes.length;
}

async function canAnswer({ redirects, anchors }: CacheEntry, job: ProbeJob, context: ProbeContext): Promise<boolean> {
  if (redirects.length > context.maxRedirects) return false;
  for (const url of chainOf(job.url, redirects)) {
    const needs = job.needs(url);
    if (!isPublic(url, context) || (needs && (needs !== 'anchors' || anchors === undefined))) return false;
    if (url !== job.url && (await job.skipReason(url))) return false;
  }
  return true;
}

function fromEntry({ at: _, anchors, ...facts }: CacheEntry, job: ProbeJob): Probed {
  const redirects = facts.redirects.length ? facts.redirects : EMPTY_LIST;
  const outcome: Outcome = { ...facts, reason: 'ok', redirects, notes: EMPTY_LIST, cached: true };
  return { outcome, anchors: anchors && job.needs(job.url) ? packAnchors(anchors) : undefined };
}

function toEntry({ outcome, anchors }: Probed, job: ProbeJob, context: ProbeContext, at: number): CacheEntry | undefined {
  const { status, method, redirects, isPage, asksPassword, dropsFragment } = outcome;
  if (status === null || !method || !isCacheable(job.url, outcome) || (anchors?.names.length ?? 0) > MOST_ANCHOR_TEXT)
    return undefined;
  if (!chainOf(job.url, redirects).every((url) => isPublic(url, context))) return undefined;
  const known = anchors ? unpackAnchors(anchors) : job.needs(job.url) && !isPage ? null : undefined;
  return { at, status, method, redirects: [...redirects], isPage, asksPassword, dropsFragment, anchors: known };
}

export interface Cache {
  source: Source;
  /** Resolves to a notice if the file could not be written. */
  save(): Promise<string[]>;
}

export async function cacheSource(
  path: string,
  settings: Settings,
  /** A baseline's links. Those that failed there are requested, since an entry may be older than the failure. */
  baseline: readonly { url: string; verdict: string }[] = [],
  now: () => number = Date.now,
): Promise<Cache> {
  const stored = await openCache(path);
  const failed = new Set(baseline.flatMap(({ url, verdict }) => (verdict === 'broken' ? url : [])));
  const ttlMs = toMilliseconds(settingOf(settings, 'cacheTtl'));
  const isFresh = ({ at }: CacheEntry): boolean => at <= now() && now() - at < ttlMs;
  /** This run's results. Undefined removes the link's entry. */
  const updates = new Map<string, CacheEntry | undefined>();

  const source: Source = (next, context) => {
    const hash = settingsHash(settings, context.identity.userAgent);
    const probe = async (job: ProbeJob): Promise<Probed> => {
      const key = `${hash} ${job.kind} ${job.url}`;
      const entry = stored.get(key);
      if (entry && isFresh(entry) && !failed.has(job.url) && (await canAnswer(entry, job, context))) {
        context.trace?.(job.url, `The cache says that it worked at ${new Date(entry.at).toISOString()}.`);
        return fromEntry(entry, job);
      }
      const probed = await next(job);
      // A redirect's target may itself have come from the cache. Storing it again would renew an old result.
      if (!probed.outcome.cached && verdictOf(probed.outcome.reason) !== 'skipped')
        updates.set(key, toEntry(probed, job, context, now()));
      return probed;
    };
    return (job) => (job.internal || job.kind === 'meta' ? next(job) : probe(job));
  };

  const save = async (): Promise<string[]> => {
    try {
      await updateCache(path, (entries) => {
        for (const [key, entry] of entries) if (!isFresh(entry) || updates.has(key)) entries.delete(key);
        for (const [key, entry] of updates) if (entry) entries.set(key, entry);
      });
      return [];
    } catch (error) {
      return [`The cache ${path} could not be written: ${describeFileError(error)}.`];
    }
  };
  return { source, save };
}
