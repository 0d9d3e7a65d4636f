// A check of a list sees no other page, so without this a maintenance page served at every path would look like a fix.

import type { Source } from '../../../engine/probe/context.ts';
import type { Probed, ProbeJob } from '../../../engine/probe/job.ts';
import { isFollowed } from '../../../engine/verdict/kinds.ts';
import { type Cause, finalUrlOf, unanswered } from '../../../model/outcome.ts';
import { signatureOf } from '../../records/pages/page-summary.ts';
import type { PageSummary } from '../../store/schema/monitors.ts';

const HOLDING: Cause = { reason: 'site-down', evidence: 'The site answers with a holding page.' };

/** Undefined for what is not an HTML page. */
const signatureIn = ({ facts }: Probed): string | undefined => (facts?.type === 'page' ? signatureOf(facts) : undefined);

/** Leaves a link of the own site unjudged if it shows a notice, or the page that has replaced the start page `known`. */
export function holdingGuard(startUrl: string, known: PageSummary | undefined): Source {
  return (next, { scope }) => {
    const read = (job: ProbeJob): Promise<Probed> =>
      next({ ...job, share: () => undefined, needs: (url) => (scope.has(url) ? 'links' : job.needs(url)) });
    let start: Promise<Probed> | undefined;

    async function isHolding(probed: Probed, job: ProbeJob): Promise<boolean> {
      const signature = signatureIn(probed);
      if (known && signature === known.signature) return false;
      if (probed.facts?.placeholder === 'notice') return true;
      if (!known || job.url === startUrl) return false;
      start ??= read({ ...job, url: startUrl, kind: 'link', isStart: true });
      const control = await start;
      return control.outcome.reason === 'ok' && signatureIn(control) === signature;
    }

    return async (job) => {
      if (!job.internal || !isFollowed(job.kind) || job.needs(job.url)) return next(job);
      const probed = await read(job);
      const { outcome, anchors } = probed;
      const worksHere = outcome.reason === 'ok' && scope.has(finalUrlOf(job.url, outcome));
      return worksHere && (await isHolding(probed, job)) ? { outcome: unanswered(HOLDING) } : { outcome, anchors };
    };
  };
}
