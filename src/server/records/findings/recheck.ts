import { fromJson } from '../../store/schema/json.ts';
import type { MonitorRow } from '../../store/schema/monitors.ts';
import { type RunLink, type RunReport, works } from '../pages/report.ts';
import { isLoss } from '../pages/site-loss.ts';
import { closeAll } from './compare.ts';
import { withFlapping } from './flapping.ts';
import { type Check, changed, judged, type Known, passesBySettings } from './judge.ts';

function recheckedOnce(before: Known, link: RunLink | undefined, check: Check): Known {
  const { finding, refs } = before;
  if (!link || link.verdict === 'skipped') {
    return {
      finding: changed(finding, { recheckAt: finding.group === 'awaiting' ? check.now + check.confirmAfterMs : null }),
      refs: [],
    };
  }
  if (works(link)) return closeAll(before, passesBySettings(finding, link) ? 'excluded' : 'works', check.now, link.checkedAt);
  const { internal, suggestions } = fromJson(finding.observed);
  const next = judged(finding, { ...link, internal, suggestions: link.suggestions ?? suggestions }, check);
  return { finding: next, refs: refs.map((ref) => ({ ...ref, lastChecked: next.lastChecked })) };
}

/** The finding after a check of its link alone, which says nothing of its pages. Pure. */
export const rechecked = (before: Known, link: RunLink | undefined, check: Check): Known =>
  withFlapping(before, recheckedOnce(before, link, check), check);

/** By URL. While a holding page or a remnant stands in for the site, an own link that answers is not known to work. */
export function checkedLinks(monitor: MonitorRow, report: RunReport): Map<string, RunLink> {
  const siteIsLost = isLoss(fromJson(monitor.trouble));
  return new Map(report.links.flatMap((link) => (siteIsLost && link.internal && works(link) ? [] : [[link.url, link]])));
}
