// Cuts the engine's report down to what a scan stores and shows.
import { inWords } from '../../../model/messages.ts';
import type { Report, ReportLink } from '../../../model/report.ts';

const MAX_PLACES = 20;
const MAX_SKIPPED = 1000;

const NOT_PRIVATE = inWords({ code: 'remedy', reason: 'private-address' }, 'visitor');

/** The engine's evidence names the address behind a private name, which would reveal the operator's network to a visitor. */
export function presentLink(link: ReportLink, anonymous: boolean): ReportLink {
  const hidden = anonymous && link.reason === 'private-address';
  return { ...link, foundOn: link.foundOn?.slice(0, MAX_PLACES), ...(hidden && { evidence: NOT_PRIVATE }) };
}

export function presentReport(report: Report, anonymous: boolean): Report {
  let skipped = 0;
  const links = report.links
    .filter(({ verdict }) => verdict !== 'skipped' || ++skipped <= MAX_SKIPPED)
    .map((link) => presentLink(link, anonymous));
  return {
    ...report,
    links,
    // Leaving the other pages unread is the point of a scan, and no gap in it.
    notChecked: report.notChecked.filter(({ reason }) => reason !== 'unread-pages'),
  };
}
