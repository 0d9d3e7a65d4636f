// Answers a question by joining the segments of its redirect chain.

import { tooManyRedirects } from '../../../engine/probe/follow.ts';
import { finalUrlOf, type Outcome } from '../../../model/outcome.ts';
import { type Ask, DECLINED, isShareable, LATE, MOST_HOPS } from '../../../sources/verifier/question.ts';
import { joinSegments } from '../../records/verifier/rules.ts';
import type { Context } from '../../store/context.ts';
import { HOUR } from '../../store/time.ts';
import { pendingAnswersOf } from './pending-answers.ts';

export interface AskOptions {
  workspaceId: string;
  /** The private ranges that its workspace may reach. */
  network: readonly string[];
  signal: AbortSignal;
  /** The earliest that the request for a link may have begun; by default, an hour ago. */
  since?: (url: string) => number | undefined;
  /** Called with the time of a link's request, if the answer predates this asker. */
  onRemembered?: (url: string, checkedAt: number) => void;
}

const LOOP = { reason: 'redirect-loop', evidence: 'Its redirects go round in a circle.' } as const;

const isCanonical = (url: string): boolean => URL.canParse(url) && new URL(url).href === url;

export function createAsk(context: Context, { workspaceId, network, signal, since, onRemembered }: AskOptions): Ask {
  const startedAt = context.now();
  return async ({ url, kind, hops, browser }) => {
    if (!isShareable(url, kind) || !isCanonical(url)) return DECLINED;
    const request = { kind, browser, workspaceId, network, signal, since: since?.(url) ?? startedAt - HOUR };
    const requested = new Set<string>();
    for (let chain: Outcome | undefined, next = url; ; ) {
      requested.add(next);
      const found = signal.aborted ? undefined : await pendingAnswersOf(context).find({ ...request, url: next });
      if (!found) return LATE;
      const { outcome, goesOn } = found.part;
      const remembered = found.checkedAt < startedAt;
      if (remembered) onRemembered?.(url, found.checkedAt);
      // A failure is only minutes old, so it still says whether the network is down.
      const cached = (remembered && outcome.reason === 'ok') || undefined;
      chain = joinSegments(chain, { ...outcome, cached });
      if (!goesOn) return { state: 'ended', outcome: chain };

      next = finalUrlOf(url, chain);
      const endless = requested.has(next) ? LOOP : chain.redirects.length > MOST_HOPS && tooManyRedirects(MOST_HOPS);
      const status = chain.redirects.at(-1)?.status ?? null;
      if (endless) return { state: 'ended', outcome: { ...chain, ...endless, status } };
      if (requested.size > hops) return { state: 'goes-on', outcome: chain };
    }
  };
}
