// Regions show only where there is more than one, or where a monitor names some.
import type { ReactNode } from 'react';
import { counted, grouped } from '../../src/util/plain-text.ts';
import type { ApiResponse } from '../api/client.ts';
import { POLL_IDLE_MS, usePages } from '../api/queries.ts';
import type { Finding, RunBrief } from '../api/schema';
import { verdictStatus } from '../status/verdicts.ts';
import { Checklist } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Badge, Time, type Tone } from '../ui/text.tsx';

export type Region = ApiResponse<'GET /regions'>['items'][number];

export function RegionField({ regions, chosen }: { regions: Region[]; chosen: string[] }): ReactNode {
  if (regions.length < 2 && chosen.length === 0) return null;
  const labelOf = (name: string): string => (regions.find((each) => each.name === name)?.workers ? name : `${name} (no workers)`);
  const options = Object.fromEntries([...regions.map(({ name }) => name), ...chosen].map((name) => [name, labelOf(name)]));
  const hint = 'Each runs the whole crawl, and a link is broken when most agree. With none ticked, any one worker runs it.';
  return <Checklist name="regions" label="Check from" options={options} checked={chosen} hint={hint} />;
}

export function RegionAnswers({ answers }: { answers: Finding['regions'] }): ReactNode {
  return answers.map(({ region, verdict, evidence }) => (
    <p key={region} className="region">
      <Badge tone={verdictStatus(verdict).tone}>{`${region}: ${verdictStatus(verdict).label}`}</Badge> {evidence}
    </p>
  ));
}

function regionStatus({ state, summary, progress }: RunBrief['regions'][number]): [Tone, string] {
  if (state === 'running' && progress) return ['busy', `${counted(progress.checked, 'link')} so far`];
  if (state === 'done' && summary?.health === null) return ['warn', 'could not check'];
  if (state === 'done' && summary) return summary.broken ? ['bad', `${grouped(summary.broken)} broken`] : ['good', 'none broken'];
  return [state === 'no-workers' || state === 'failed' ? 'warn' : 'plain', state.replace('-', ' ')];
}

/** The status of each region's part of a run. */
export function RunRegions({ run }: { run: RunBrief }): ReactNode {
  return run.regions.map((part) => {
    const [tone, words] = regionStatus(part);
    return (
      <span key={part.region} className="region">
        <Badge tone={tone}>{`${part.region}: ${words}`}</Badge>{' '}
      </span>
    );
  });
}

const COLUMNS: Column<Region>[] = [
  { name: 'Region', look: 'main', cell: ({ name }) => <span className="strong">{name}</span> },
  { name: 'Workers', cell: ({ workers }) => (workers > 0 ? grouped(workers) : <Badge tone="warn">No workers</Badge>) },
  { name: 'Runs at once', look: 'number', cell: ({ capacity }) => grouped(capacity) },
  { name: 'Monitors', look: 'number', cell: ({ monitors }) => grouped(monitors) },
  { name: 'Last seen', cell: ({ lastSeen }) => <Time at={lastSeen} /> },
];

export function Regions(): ReactNode {
  const list = usePages('GET /regions', {}, { every: () => POLL_IDLE_MS });
  return (
    <Card title="Regions" about="Where checks can run from. A region without workers does not delay the others.">
      <Table list={list} columns={COLUMNS} empty={null} />
    </Card>
  );
}
