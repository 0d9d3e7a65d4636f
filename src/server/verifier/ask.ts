// Answers a question from the parts of its chain.
import { finalUrlOf, type Outcome } from '../../observation.ts';
import { tooManyRedirects } from '../../probe/follow.ts';
import { type Ask, DECLINED, isShareable, LATE, MOST_HOPS } from '../../remote/question.ts';
import type { Context } from '../context.ts';
import { deskOf } from './desk.ts';
import { joined, withoutBrowser } from './rules.ts';

export interface Asker {
  /** The private ranges that its workspace may reach. */
  network: readonly string[];
  signal: AbortSignal;
  /** For a link that needs a fresh request: the earliest that this may have begun. */
  since?: (url: string) => number | undefined;
}

const LOOP = { reason: 'redirect-loop', evidence: 'Its redirects go round in a circle.' } as const;

const isCanonical = (url: string): boolean => URL.canParse(url) && new URL(url).href === url;

export function askerFor(context: Context, { network, signal, since }: Asker): Ask {
  return async ({ url, kind, hops, browser }) => {
    if (!isShareable(url, kind) || !isCanonical(url)) return DECLINED;
    const wish = { kind, browser, network, signal, since: since?.(url) ?? 0 };
    const requested = new Set<string>();
    for (let chain: Outcome | undefined, next = url; ; ) {
      requested.add(next);
      const found = signal.aborted ? undefined : await deskOf(context).find({ ...wish, url: next });
      if (!found) return LATE;
      const { outcome, goesOn } = found.part;
      // A failure is only minutes old, so it still says whether the network is down.
      const cached = (found.remembered && !wish.since && outcome.reason === 'ok') || undefined;
      chain = joined(chain, { ...(browser ? outcome : withoutBrowser(outcome)), cached });
      if (!goesOn) return { state: 'ended', outcome: chain };

      next = finalUrlOf(url, chain);
      const endless = requested.has(next) ? LOOP : chain.redirects.length > MOST_HOPS && tooManyRedirects(MOST_HOPS);
      const status = chain.redirects.at(-1)?.status ?? null;
      if (endless) return { state: 'ended', outcome: { ...chain, ...endless, status } };
      if (requested.size > hops) return { state: 'goes-on', outcome: chain };
    }
  };
}
