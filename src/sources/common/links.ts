// What the cache, the verifier and the browser each need to know of a link.
import type { ProbeContext } from '../../engine/probe/context.ts';
import type { Outcome, Redirect } from '../../model/outcome.ts';
import { verdictOf } from '../../model/reasons.ts';

/** The URL, and each URL that it redirects to. */
export const chainOf = (url: string, redirects: readonly Redirect[]): string[] => [url, ...redirects.map(({ to }) => to)];

/** Whether a URL is another site's, and neither it nor the request for it holds a secret. */
export function isPublic(url: string, { scope, identity, mask }: ProbeContext): boolean {
  const signedIn = Object.keys(identity.credentials(url, true) ?? {}).length > 0;
  return !scope.has(url) && !signedIn && mask(url) === url && !/^https?:\/\/[^/]*@/.test(url);
}

/** A plain request did not decide it, and a browser might. */
export const isInDoubt = ({ reason, doubtful }: Outcome): boolean =>
  doubtful === true || verdictOf(reason) === 'blocked' || verdictOf(reason) === 'unverified';
