// What every format lists, and what decides the exit code.

import { NOTE_LABELS } from '../model/labels.ts';
import type { Reason } from '../model/reasons.ts';
import type { Place, Report, ReportLink, Suggestion } from '../model/report.ts';
import type { Note, Verdict } from '../model/vocabulary.ts';
import { groupBy } from '../util/group-by.ts';

export type Topic = Verdict | Note;

/** One thing to report about one target: a verdict, a missing fragment or another note. */
export interface Finding {
  topic: Topic;
  reason: Reason | Note;
  /** The link's URL, with the fragment when that is what is missing. */
  url: string;
  link: ReportLink;
  evidence: string;
  /** With a baseline, the new ones come first. */
  places: readonly Place[];
  suggestions: readonly Suggestion[];
  /** `--fail-on` names it. */
  named: boolean;
  /** `--fail-on` names it, and it is not in the baseline. */
  fails: boolean;
  change: 'new' | 'still' | undefined;
  /** When it was first seen failing, if a baseline holds it. */
  since: string | undefined;
}

export const DEFAULT_FAIL_ON: readonly string[] = ['broken'];

const earliestOf = (places: readonly Place[]): string | undefined =>
  places.reduce<string | undefined>((first, { since }) => (since && !(first && first < since) ? since : first), undefined);

function finding(link: ReportLink, topic: Topic, places: readonly Place[], named: boolean, fragment?: string): Finding {
  const isVerdict = topic === link.verdict;
  const fresh = link.change ? places.filter((place) => !place.since) : [];
  const change = link.change && places.length ? (fresh.length ? 'new' : 'still') : link.change;
  return {
    topic,
    reason: isVerdict ? link.reason : (topic as Note),
    url: fragment === undefined ? link.url : `${link.url}#${fragment}`,
    link,
    evidence: isVerdict ? (link.evidence ?? 'It works.') : NOTE_LABELS[topic as Note].evidence,
    places: fresh.length ? [...fresh, ...places.filter((place) => place.since)] : places,
    suggestions: link.suggestions?.filter((one) => one.fragment === fragment && (isVerdict || fragment !== undefined)) ?? [],
    named,
    fails: named && change !== 'still',
    change,
    since: link.change && earliestOf(places),
  };
}

/** A link that is ok or skipped is a finding only when `failOn` names it. */
export function* findingsOfLink(link: ReportLink, failOn: readonly string[]): Iterable<Finding> {
  const places = link.foundOn ?? [];
  const named = failOn.includes(link.verdict) || failOn.includes(link.reason);
  if (named || (link.verdict !== 'ok' && link.verdict !== 'skipped')) yield finding(link, link.verdict, places, named);
  for (const note of link.notes) {
    if (note !== 'missing-fragment') {
      yield finding(link, note, places, failOn.includes(note));
      continue;
    }
    for (const [fragment, where] of groupBy(places, (place) => place.missingFragment)) {
      if (fragment !== undefined) yield finding(link, note, where, failOn.includes(note), fragment);
    }
  }
}

export function* findingsOf(report: Report, failOn: readonly string[]): Iterable<Finding> {
  for (const link of report.links) {
    if (link.verdict !== 'ok' || link.notes.length || failOn.includes('ok')) yield* findingsOfLink(link, failOn);
  }
}
