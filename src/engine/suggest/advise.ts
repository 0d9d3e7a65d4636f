// Puts each kind of suggestion on the links that it is for.

import type { Report, ReportLink, Suggestion } from '../../model/report.ts';
import type { Link } from '../crawl/link.ts';
import type { Engine } from '../run.ts';
import { addCopies } from './archive.ts';
import { fragmentSuggestions } from './fragments.ts';
import { nearestPages } from './pages.ts';
import { redirectSuggester } from './redirect.ts';
import { withScheme } from './scheme.ts';
import type { Suggesting } from './suggest.ts';

/** Another address can help only where this one leads to nothing. */
const isMissing = ({ internal, verdict, reason, url }: ReportLink): boolean =>
  internal &&
  verdict === 'broken' &&
  ['not-found', 'soft-404', 'missing-object', 'wrong-type'].includes(reason) &&
  !url.includes('***');

function* living(report: Report, { local }: Suggesting): Iterable<string> {
  for (const { internal, reason, url } of report.links) if (internal && reason === 'ok' && !url.includes('***')) yield url;
  yield* local?.known() ?? [];
}

export async function advise(
  report: Report,
  faulty: readonly ReportLink[],
  engine: Engine,
  options: Suggesting,
): Promise<Report> {
  const inGraph = new Map<string, Link>();
  for (const link of engine.graph.links) if (link.places || !link.clean) inGraph.set(engine.mask(link.url), link);

  const redirectSuggestion = redirectSuggester(report.links);
  const lost: ReportLink[] = [];
  for (const link of faulty) {
    const { outcome, anchors } = inGraph.get(link.url) ?? {};
    const found: Suggestion[] = [...(link.suggestions ?? [])];
    const moved = redirectSuggestion(link, outcome);
    if (moved) found.push(moved);
    if (anchors && link.notes.includes('missing-fragment')) found.push(...fragmentSuggestions(link, anchors));
    if (!found.length && isMissing(link)) {
      const url = withScheme(link.url, link.foundOn?.[0]?.page ?? '');
      if (url) found.push({ kind: 'scheme', url, sure: false });
      else lost.push(link);
    }
    if (found.length) link.suggestions = found;
  }

  const pages = nearestPages(
    lost.map(({ url }) => url),
    living(report, options),
    options.local?.reaches,
  );
  for (const link of lost) {
    const page = pages.get(link.url);
    if (page) link.suggestions = [page];
  }
  if (!options.archive || report.interrupted) return report;
  const notices = await addCopies(faulty, engine, options.archive === true ? undefined : options.archive);
  return {
    ...report,
    notices: [...report.notices, ...notices],
    summary: { ...report.summary, requests: engine.network.requests },
  };
}
