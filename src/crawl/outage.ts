// Tells our own network being down from the world being broken.
import { finalUrlOf, type Outcome } from '../observation.ts';
import { hostnameOf } from '../url-parts.ts';
import { DEFAULT_VERDICTS, type Reason } from '../vocabulary.ts';
import type { Link } from './link.ts';

const SILENCE: readonly Reason[] = [
  'no-such-host',
  'refused',
  'timeout',
  'connection-lost',
  'dns-failure',
  'local-failure',
  'known-blocker',
];
/** So many unrelated domains do not die together. It takes more to believe that while other names do resolve. */
const DOMAINS = { whileNoNameResolves: 5, otherwise: 20 };

const domainOf = (url: string): string => hostnameOf(url).split('.').slice(-2).join('.');

/** The links to other sites, if not one of those sites could be reached and the cause must be here. */
export function cutOffLinks(links: Iterable<Link>, namesResolve: boolean): Link[] {
  const silent: Link[] = [];
  for (const link of links) {
    const outcome = link.outcome as Outcome;
    if (link.internal || !link.reported || !outcome?.method || DEFAULT_VERDICTS[outcome.reason] === 'skipped') continue;
    if (outcome.cached) continue;
    if (outcome.status !== null || outcome.redirects.length || !SILENCE.includes(outcome.reason)) return [];
    silent.push(link);
  }
  const isOurs = ({ outcome }: Link): boolean =>
    outcome?.reason === 'local-failure' || (outcome?.reason === 'dns-failure' && !namesResolve);
  if (silent.every(isOurs)) return silent;
  const domains = new Set(silent.map(({ url, outcome }) => domainOf(finalUrlOf(url, outcome as Outcome))));
  return domains.size >= (namesResolve ? DOMAINS.otherwise : DOMAINS.whileNoNameResolves) ? silent : [];
}
