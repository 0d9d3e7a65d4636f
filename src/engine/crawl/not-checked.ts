// What was not checked, and what to run instead.
import type { Message } from '../../model/messages.ts';
import type { Gap, Reason } from '../../model/reasons.ts';
import type { NotChecked, ReportLink } from '../../model/report.ts';
import type { Plan } from './plan.ts';

const EXAMPLES = 5;

export interface Omissions {
  plan: Plan;
  /** The private ranges that links led to. */
  addresses: ReadonlySet<string>;
  /** References past the limit on URLs. */
  overflow: number;
  /** Pages that work, and were not read because they are views or copies. */
  views: number;
  gaps: Partial<Record<Gap, readonly string[]>>;
  hitPageLimit: boolean;
}

function remedyFor(reason: Reason | Gap, { plan, addresses, hitPageLimit }: Omissions): Message {
  if (reason === 'private-address') return { code: 'allow-network', addresses: [...addresses].sort().slice(0, EXAMPLES) };
  if (reason === 'over-limit' && (plan.level === 'quick' || plan.level === 'surface')) return { code: 'raise-level' };
  const setting = plan.level !== 'full' ? 'level' : hitPageLimit ? 'maxPages' : plan.depth < Infinity ? 'depth' : undefined;
  return reason === 'unread-pages' && setting ? { code: 'unread-pages', setting } : { code: 'remedy', reason };
}

export function notChecked(links: readonly ReportLink[], omissions: Omissions): NotChecked<Message>[] {
  const counts = new Map<Reason, number>(omissions.overflow ? [['over-limit', omissions.overflow]] : []);
  if (omissions.views) counts.set('application-view', omissions.views);
  for (const { verdict, reason } of links) if (verdict === 'skipped') counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const skipped = [...counts].map(([reason, count]) => ({ reason, count, remedy: remedyFor(reason, omissions) }));
  const gaps = (Object.entries(omissions.gaps) as [Gap, string[]][])
    .filter(([, urls]) => urls.length)
    .map(([reason, urls]) => ({
      reason,
      count: urls.length,
      remedy: remedyFor(reason, omissions),
      examples: urls.toSorted().slice(0, EXAMPLES),
    }));
  return [...skipped, ...gaps].sort((a, b) => b.count - a.count || (a.reason < b.reason ? -1 : 1));
}
