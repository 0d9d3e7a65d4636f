import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../accounts/session.ts';
import { call } from '../api/client.ts';
import { POLL_IDLE_MS, usePages } from '../api/queries.ts';
import type { Delivery, Routes } from '../api/schema';
import { useAction } from '../ui/action.ts';
import { Button, ToggleGroup } from '../ui/controls.tsx';
import { keysOf, oneOf, useFilters } from '../ui/filters.ts';
import { labelOf } from '../ui/format.ts';
import { Card, Empty } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Badge, Time, type Tone } from '../ui/text.tsx';

const TONES: Record<Delivery['state'], Tone> = { sent: 'good', pending: 'warn', failed: 'bad' };
const WHILE_PENDING = 2000;

function Message({ delivery: { title, state, error, nextAttemptAt } }: { delivery: Delivery }): ReactNode {
  return (
    <>
      {title}
      {error && state !== 'sent' && <p className="error small">{error}</p>}
      {state === 'pending' && (
        <p className="muted small">
          {nextAttemptAt && Date.parse(nextAttemptAt) > Date.now() ? (
            <>
              Next try <Time at={nextAttemptAt} />
            </>
          ) : (
            'Queued'
          )}
        </p>
      )}
    </>
  );
}

function Retry({ delivery: { id, state } }: { delivery: Delivery }): ReactNode {
  const retry = useAction(() => call('POST /deliveries/{id}/retry', { path: { id } }));
  if (!useSession().canEdit || state === 'sent') return null;
  return (
    <Button busy={retry.isPending} onClick={() => retry.mutate()}>
      Retry
    </Button>
  );
}

const COLUMNS: Column<Delivery>[] = [
  { name: 'Message', look: 'main', cell: (delivery) => <Message delivery={delivery} /> },
  { name: 'Channel', look: 'words', cell: ({ channelName }) => channelName },
  { name: 'State', cell: ({ state }) => <Badge tone={TONES[state]}>{labelOf(state)}</Badge> },
  { name: 'Tries', look: 'number', cell: ({ attempts }) => attempts },
  { name: 'When', cell: ({ sentAt, createdAt }) => <Time at={sentAt ?? createdAt} /> },
  { name: 'Actions', look: 'buttons', cell: (delivery) => <Retry delivery={delivery} /> },
];

export function DeliveryTable({ query, empty }: { query: Routes['GET /deliveries']['query']; empty: string }): ReactNode {
  const list = usePages(
    'GET /deliveries',
    { query },
    { every: ({ items }) => (items.some(({ state }) => state === 'pending') ? WHILE_PENDING : POLL_IDLE_MS) },
  );
  return <Table list={list} columns={COLUMNS} empty={<Empty icon={Send} title={empty} />} />;
}

export function Deliveries(): ReactNode {
  const [filters, change] = useFilters();
  const state = oneOf(filters.state, keysOf(TONES));
  const options = [undefined, ...keysOf(TONES)].map((value) => ({ value, label: labelOf(value ?? 'all') }));
  return (
    <Card
      title="Delivery log"
      about="Every alert, and what became of it."
      actions={<ToggleGroup label="State" options={options} value={state} onChange={(chosen) => change({ state: chosen })} />}
    >
      <DeliveryTable
        query={{ state: state && [state] }}
        empty={state ? `No ${state} deliveries` : 'No alert has been sent yet'}
      />
    </Card>
  );
}
