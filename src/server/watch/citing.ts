// Notes where a crawl found each external link. The engine forgets the places of a link as soon as it works.

import type { Prober } from '../../engine/probe/job.ts';
import type { Engine } from '../../engine/run.ts';
import type { Place, Report } from '../../model/report.ts';
import type { Kind } from '../../model/vocabulary.ts';
import { isShareable } from '../../sources/verifier/question.ts';

export interface Cited {
  url: string;
  kind: Kind;
  count: number;
  pageCount: number;
  places: Place[];
}

const PLACES_KEPT = 5;

export function citing(onCited: (cited: Cited[]) => void): {
  layer(next: Prober, engine: Engine): Prober;
  amend(report: Report, engine: Engine): Report;
} {
  const places = new Map<string, Place[]>();
  return {
    layer:
      (next, { graph }) =>
      async (job) => {
        const probed = await next(job);
        const known = job.internal ? undefined : graph.get(job.url)?.places?.slice(0, PLACES_KEPT);
        if (known)
          places.set(
            job.url,
            known.map(({ missingFragment: _, ...place }) => place),
          );
        return probed;
      },
    amend(report, { graph }) {
      const cited = report.links.flatMap(({ url, internal, verdict, count, pageCount }) => {
        const kind = graph.get(url)?.kind;
        if (internal || verdict === 'skipped' || !kind || count === 0 || !isShareable(url, 'image')) return [];
        return { url, kind, count, pageCount, places: places.get(url) ?? [] };
      });
      onCited(cited);
      return report;
    },
  };
}
