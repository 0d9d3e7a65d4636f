// A check of single links sees no other page, so a maintenance page served at every path would pass for a repair.
import type { Engine } from '../../check.ts';
import type { Page } from '../../extract/html.ts';
import { type Cause, finalUrlOf, unanswered } from '../../observation.ts';
import type { Job, Probed, Prober } from '../../probe/job.ts';
import { type PageSummary, pageOf, placeholderOf, SHORT_TEXT, signatureOf } from './page-summary.ts';

const HOLDING: Cause = { reason: 'site-down', evidence: 'The site answers with a holding page.' };

/** Leaves a link of the own site unjudged if it shows a notice, or the page that has replaced the start page `known`. */
export function holdingGuard(startUrl: string, known: PageSummary | undefined): (next: Prober, engine: Engine) => Prober {
  return (next, { rules }) => {
    const read = (job: Job): Promise<Probed> =>
      next({ ...job, share: () => undefined, needs: (url) => (rules.scope.has(url) ? 'links' : job.needs(url)) });
    let start: Promise<Probed> | undefined;

    async function isHolding(page: Page, job: Job): Promise<boolean> {
      const signature = signatureOf(page);
      if (signature === known?.signature) return false;
      if (placeholderOf(page) === 'notice') return true;
      if (!known || job.url === startUrl || page.outline.text.length >= SHORT_TEXT) return false;
      start ??= read({ ...job, url: startUrl, kind: 'link', isStart: true });
      const { document } = await start;
      return document?.type === 'page' && signatureOf(pageOf(document)) === signature;
    }

    return async (job) => {
      if (!job.internal || job.kind !== 'link' || job.needs(job.url)) return next(job);
      const { outcome, document, anchors } = await read(job);
      const isOwnPage = document?.type === 'page' && rules.scope.has(finalUrlOf(job.url, outcome));
      return isOwnPage && (await isHolding(pageOf(document), job)) ? { outcome: unanswered(HOLDING) } : { outcome, anchors };
    };
  };
}
