import { Link } from '@tanstack/react-router';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatSeconds } from '../../src/util/plain-text.ts';
import { POLL_IDLE_MS, usePages } from '../api/queries.ts';
import type { Incident } from '../api/schema';
import { ToggleGroup } from '../ui/controls.tsx';
import { oneOf, useFilters } from '../ui/filters.ts';
import { Card, Empty, PageHeading } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/text.tsx';
import { Acknowledge, IncidentState } from './incident.tsx';

const COLUMNS: Column<Incident>[] = [
  {
    name: 'Opened with',
    look: 'main',
    cell: ({ id, title }) => (
      <Link to="/incidents/$id" params={{ id }} className="row-link">
        {title}
      </Link>
    ),
  },
  { name: 'State', cell: ({ state }) => <IncidentState state={state} /> },
  { name: 'Opened', cell: ({ openedAt }) => <Time at={openedAt} /> },
  {
    name: 'Duration',
    cell: ({ openedAt, resolvedAt }) =>
      resolvedAt ? formatSeconds((Date.parse(resolvedAt) - Date.parse(openedAt)) / 1000) : 'ongoing',
  },
  { name: 'Actions', look: 'buttons', cell: (incident) => <Acknowledge incident={incident} /> },
];

export function Incidents(): ReactNode {
  const [filters, change] = useFilters();
  const state = oneOf(filters.state, ['resolved']);
  const list = usePages(
    'GET /incidents',
    { query: { state: state ? [state] : ['open', 'acknowledged'] } },
    { every: () => POLL_IDLE_MS },
  );
  const empty = (
    <Empty
      icon={CircleCheck}
      tone={state ? 'plain' : 'good'}
      title={state ? 'No incident has been resolved yet' : 'No open incidents'}
    >
      One opens when a monitor has a confirmed broken link, and resolves when none is left.
    </Empty>
  );
  return (
    <>
      <PageHeading title="Incidents">
        <ToggleGroup
          label="State"
          value={state}
          onChange={(chosen) => change({ state: chosen })}
          options={[
            { value: undefined, label: 'Ongoing' },
            { value: 'resolved', label: 'Resolved' },
          ]}
        />
      </PageHeading>
      <Card>
        <Table list={list} columns={COLUMNS} empty={empty} />
      </Card>
    </>
  );
}
