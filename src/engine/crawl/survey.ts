// Goes over a finished crawl's links for what they say about the run as a whole.
import { finalUrlOf } from '../../model/outcome.ts';
import { type Reason, verdictOf } from '../../model/reasons.ts';
import { looksLikeFile } from '../verdict/kinds.ts';
import { FOLLOWED, KIND_BIT } from './link.ts';
import type { ReportContext } from './report-link.ts';

interface Survey {
  unread: string[];
  /** The own stylesheets that a sampling level does not read. */
  unreadStyles: string[];
  /** Pages that were requested, and turned out to be views or copies. */
  views: number;
  /** Whether any page or sitemap has a link for a person to follow. */
  hasLinks: boolean;
  partlyRead: string[];
  /** Never requested, because their host kept asking for a pause. */
  givenUp: string[];
  /** The reasons of the own pages that ended blocked or unverified. */
  unseen: Reason[];
  ownPages: number;
  addresses: Set<string>;
}

export function survey({ graph, rules, judge, mask }: ReportContext): Survey {
  const found: Survey = {
    unread: [],
    unreadStyles: [],
    views: 0,
    hasLinks: false,
    partlyRead: [],
    givenUp: [],
    unseen: [],
    ownPages: 0,
    addresses: new Set(),
  };
  for (const link of graph.links) {
    const { outcome, url } = link;
    if (!outcome) continue;
    found.hasLinks ||= link.count > 0 && (link.kinds & (KIND_BIT.link | KIND_BIT.frame)) !== 0;
    if (outcome.address && link.reported) found.addresses.add(outcome.address);
    if (outcome.notes.includes('partly-read') && !outcome.redirects.length) found.partlyRead.push(mask(url));
    if (outcome.reason === 'rate-limited' && outcome.status === null && link.reported) found.givenUp.push(mask(url));
    if (!rules.plan.readsStyles && link.internal && link.kinds & KIND_BIT.style && outcome.reason === 'ok')
      found.unreadStyles.push(mask(url));
    if (!link.internal || !(link.kinds & FOLLOWED)) continue;
    const final = outcome.redirects.length ? graph.get(finalUrlOf(url, outcome)) : link;
    const isUnread = outcome.isPage && outcome.reason === 'ok' && link.readState !== 'done' && final === link;
    if (link.readState === 'left-out') found.views++;
    else if (isUnread) found.unread.push(mask(url));
    if (!link.reported || (!outcome.isPage && (outcome.reason === 'ok' || looksLikeFile(url)))) continue;
    const { verdict, reason } =
      link.clean && outcome.reason === 'ok' ? ({ verdict: 'ok', reason: 'ok' } as const) : judge(url, outcome, true);
    if (verdict !== 'skipped') found.ownPages++;
    // Under the `gone` policy, failures that the user chose not to count were still seen.
    if (verdict === 'blocked' || (verdict === 'unverified' && verdictOf(reason) !== 'broken')) found.unseen.push(reason);
  }
  return found;
}
