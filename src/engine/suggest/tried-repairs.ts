// Requests the repairs of mistyped links, so that only those that work are suggested.
import { finalUrlOf, type Outcome } from '../../model/outcome.ts';
import { verdictOf } from '../../model/reasons.ts';
import type { ReportLink, Suggestion } from '../../model/report.ts';
import type { Graph } from '../crawl/graph.ts';
import type { Link } from '../crawl/link.ts';
import type { ProbeContext } from '../probe/context.ts';
import { type ProbeJob, type Prober, singleJob } from '../probe/job.ts';
import { chainCause, landsOnHome } from '../verdict/chain.ts';
import { type Repair, repairsOf } from './repairs.ts';

/** A template's slip may stand in thousands of links. Those on the most pages come first. */
const MOST_LINKS = 200;

export interface RepairInput {
  graph: Graph;
  context: ProbeContext;
  probe: Prober;
  rewrite: (url: string) => string;
  obeysRobots?: boolean;
}

type Result = 'works' | 'fails' | 'unknown';

function resultOf(url: string, outcome: Outcome, internal: boolean): Result {
  const verdict = verdictOf((chainCause(url, outcome, internal) ?? outcome).reason);
  if (verdict === 'broken' || (verdict === 'redirect' && landsOnHome(url, finalUrlOf(url, outcome)))) return 'fails';
  return verdict === 'ok' || verdict === 'redirect' ? 'works' : 'unknown';
}

/** The repair of each link that has one. `broken` pairs each link of the report with the graph's. */
export async function triedRepairs(
  broken: readonly [ReportLink, Link][],
  { graph, context, probe, rewrite, obeysRobots }: RepairInput,
): Promise<Map<ReportLink, Suggestion>> {
  const { scope, filter, identity, mask } = context;
  const outcomes = new Map<string, Promise<Outcome>>();

  async function tried(url: string, link: Link, mayAsk: boolean): Promise<Result> {
    if (!url.startsWith('http')) return 'unknown';
    const skipReason: ProbeJob['skipReason'] = (hop) => {
      const internal = scope.has(hop);
      return filter.skipReason(hop, link.kind, internal, {
        internal,
        signedIn: identity.isSignedIn(hop),
        given: false,
        listed: false,
      });
    };
    if (graph.wasReleasedAs(url, link.kind)) return 'works';
    const known = graph.get(url);
    if (known?.outcome?.method && known.kind === link.kind) return resultOf(url, known.outcome, known.internal);
    if (!mayAsk || (obeysRobots && filter.fileOf(url) === undefined) || skipReason(url)) return 'unknown';
    const key = `${link.kind} ${url}`;
    const job: ProbeJob = { ...singleJob(url, link.kind, context), skipReason, isGuess: true, isControl: true };
    const outcome = outcomes.get(key) ?? probe(job).then((probed) => probed.outcome);
    outcomes.set(key, outcome);
    return resultOf(url, await outcome, job.internal);
  }

  async function firstThatWorks(link: Link, repairs: readonly Repair[], mayAsk: boolean): Promise<Suggestion | undefined> {
    let guess: Suggestion | undefined;
    for (const { kind, url: written, sure, needsNoProof } of repairs) {
      const url = written.startsWith('http') ? rewrite(written) : written;
      // With --base-url, a whole address may stand for a file, and should stay whole.
      const shown = mask(link.internal && kind === 'repair' && scope.has(written) ? url : written);
      if (shown.includes('***')) return undefined;
      const result = await tried(url, link, mayAsk);
      if (result === 'works') return { kind, url: shown, sure };
      if (result === 'unknown' && needsNoProof) guess ??= { kind, url: shown, sure: false };
    }
    return guess;
  }

  const candidates = broken
    .map(([shown, link]) => {
      const { url, internal, parent } = link;
      const href = shown.foundOn?.[0]?.href ?? '';
      return { shown, link, repairs: href.includes('***') ? [] : repairsOf({ url, internal, page: parent?.url ?? '', href }) };
    })
    .filter(({ repairs }) => repairs.length)
    .sort((a, b) => b.shown.pageCount - a.shown.pageCount);
  const found = new Map<ReportLink, Suggestion>();
  await Promise.all(
    candidates.map(async ({ shown, link, repairs }, index) => {
      const suggestion = await firstThatWorks(link, repairs, index < MOST_LINKS);
      if (suggestion) found.set(shown, suggestion);
    }),
  );
  return found;
}
