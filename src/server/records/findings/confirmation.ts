// When a failure counts as broken, and when it has to be seen a second time first. Pure.

import { hasTrait, type Reason } from '../../../model/reasons.ts';
import { toMilliseconds } from '../../../model/settings/values.ts';
import type { Verdict } from '../../../model/vocabulary.ts';
import { hostnameOf, withoutWww } from '../../../util/url-parts.ts';
import type { ObservedLink } from '../../store/schema/findings.ts';
import { failsInTwoRegions } from '../regions/majority.ts';

export const DEFAULT_CONFIRM_AFTER = '10m';

/** How long a failure waits for its second check, under a monitor's or a workspace's settings. */
export const confirmationDelay = ({ confirmAfter = DEFAULT_CONFIRM_AFTER }: { confirmAfter?: string }): number =>
  Math.round(toMilliseconds(confirmAfter));

const siteOf = (url: string): string => withoutWww(hostnameOf(url));

/** For a link whose verdict is `broken`. `failedBefore` says that an earlier check saw it fail too. */
export function isConfirmed({ reason, internal, url, finalUrl, regions }: ObservedLink, failedBefore: boolean): boolean {
  if (failedBefore || failsInTwoRegions(regions)) return true;
  if (reason === 'no-such-host' || reason === 'invalid-url' || reason === 'unwritten-page') return true;
  return internal && siteOf(finalUrl) === siteOf(url) && !hasTrait(reason, 'may-pass');
}

/** How a failure is shown until it is confirmed. */
export const asUnconfirmed = ({ reason }: ObservedLink): { verdict: Verdict; reason: Reason; suspected: Reason } => ({
  verdict: 'unverified',
  reason: 'awaiting-confirmation',
  suspected: reason,
});
