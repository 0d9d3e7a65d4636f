// How a monitor stands, in a word and in a strip of runs.
import type { ReactNode } from 'react';
import { counted, grouped } from '../../src/util/plain-text.ts';
import type { Monitor, PublicReport } from '../api/schema';
import { dateTime, spelledOut } from '../ui/format.ts';
import { Time, type Tone } from '../ui/text.tsx';
import type { Standing } from './verdicts.ts';

const STRIP_LENGTH = 20;

/** "All OK" takes a whole check that saw links. */
export function headlineOf({
  status,
  broken,
  awaiting,
  complete,
  health,
}: Pick<PublicReport, 'status' | 'broken' | 'awaiting' | 'complete' | 'health'>): Standing {
  switch (status) {
    case 'cannot-check':
      return { label: 'Cannot check', tone: 'warn' };
    case 'broken':
      return { label: broken > 0 ? `${grouped(broken)} broken` : 'Start page fails', tone: 'bad' };
    case 'likely-broken':
      return { label: awaiting > 0 ? `${grouped(awaiting)} likely broken` : 'Likely broken', tone: 'warn' };
    case 'new':
      return { label: 'Not checked yet', tone: 'plain' };
    case 'ok':
      if (health === null) return { label: 'No links seen', tone: 'plain' };
      return complete ? { label: 'All OK', tone: 'good' } : { label: 'OK so far', tone: 'plain' };
  }
}

export function statusOf({ status, counts, health, lastRun, activeRun }: Monitor): Standing {
  if (status === 'new' && activeRun) return { label: 'First check', tone: 'busy' };
  return headlineOf({ status, ...counts, health, complete: lastRun?.summary?.complete ?? false });
}

export const everyOf = (interval: string): string => `Every ${spelledOut(interval).replace(/^1 /, '')}`;

export function scheduleOf({ every, cron, timezone }: Monitor): string {
  return cron ? `${cron} (${timezone})` : everyOf(every ?? '');
}

export function NextRun({ monitor: { activeRun, nextRunAt } }: { monitor: Monitor }): ReactNode {
  if (activeRun) return activeRun.state === 'queued' ? 'queued' : 'running now';
  return <Time at={nextRunAt} otherwise="paused" />;
}

function outcomeOf({ state, broken, health }: Monitor['recentRuns'][number]): [Tone, string] {
  if (state !== 'done') return ['warn', state];
  if (broken) return ['bad', `${grouped(broken)} broken`];
  return health === null ? ['warn', 'could not check'] : ['good', 'none broken'];
}

/** Oldest on the left. */
export function RunStrip({ runs }: { runs: Monitor['recentRuns'] }): ReactNode {
  const troubled = runs.filter((run) => ['bad', 'warn'].includes(outcomeOf(run)[0])).length;
  return (
    <span className="strip" role="img" aria-label={`${counted(runs.length, 'recent run')}, ${troubled} with faults`}>
      {Array.from({ length: STRIP_LENGTH }, (_, at) => STRIP_LENGTH - 1 - at).map((age) => {
        const run = runs[age];
        if (!run) return <i key={age} />;
        const [tone, words] = outcomeOf(run);
        return <i key={age} className={tone} title={run.finishedAt ? `${dateTime(run.finishedAt)}: ${words}` : words} />;
      })}
    </span>
  );
}
