// What was not checked, and what to run instead.
import type { NotChecked, ReportLink } from '../../model/report.ts';
import type { Gap, Reason } from '../../model/vocabulary.ts';
import type { Plan } from './plan.ts';

const EXAMPLES = 5;

const REMEDIES: Partial<Record<Reason | Gap, string>> = {
  ignored: 'Drop the --ignore, --exclude-page or --kinds setting that leaves them out.',
  'action-link': 'If one is safe to request, allow it with --allow-actions PATTERN.',
  'carries-token': 'If one is safe to request, allow it with --allow-actions PATTERN.',
  'application-view': 'Nobody wrote these. If one is a real page, name it with --page URL.',
  'site-down': 'Run it again when the site is back.',
  'unsafe-port': 'Serve them on another port.',
  robots: "Run without --robots. Other sites' rules always hold for reading their pages.",
  'external-off': 'Run without --no-external or --offline.',
  'internal-off': 'Run without --no-internal.',
  'out-of-time': 'Give it a longer --budget.',
  'request-budget': 'Raise --max-requests.',
  'out-of-credits': "Ask the server's operator for more credits.",
  interrupted: 'Run it again, to its end.',
  trap: 'If one is a real page, name it with --page URL.',
  'outside-root': 'Name a folder that holds them with --root.',
  'partly-read': 'They were too large, too slow or cut off; open them, or raise --timeout. With --render, -v says why.',
  'built-by-script': 'Their links are written by script: run with --render auto.',
  'unread-sitemap': 'Check that each is an XML or plain-text sitemap of at most 50 MB.',
  'given-up': 'Their host kept asking for a pause: run it later, with a lower --rate.',
  'network-down': "Check this machine's connection, DNS and proxy, and run it again.",
};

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

function remedyFor(reason: Reason | Gap, { plan, addresses, hitPageLimit }: Omissions): string {
  const sampled = plan.level === 'quick' || plan.level === 'surface';
  if (reason === 'private-address') {
    return `If they are yours, allow them with --allow-network ${[...addresses].sort().slice(0, EXAMPLES).join(',')}.`;
  }
  if (reason === 'over-limit')
    return sampled ? 'Run with --level full.' : 'Raise --max-links or --max-external. No URL over 16 KB is requested.';
  if (reason !== 'unread-pages') return REMEDIES[reason] ?? 'A rule in the settings skips them.';
  if (plan.level !== 'full') return 'Their own links were not read: run with --level full.';
  return `Their own links were not read: ${hitPageLimit ? 'raise --max-pages' : plan.depth < Infinity ? 'raise --depth' : 'widen --within'}.`;
}

export function notChecked(links: readonly ReportLink[], omissions: Omissions): NotChecked[] {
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
