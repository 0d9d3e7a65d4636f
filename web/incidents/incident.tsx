import { Link } from '@tanstack/react-router';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOtherWorkspaces, useSession } from '../accounts/session.ts';
import { DeliveryTable } from '../alerts/deliveries.tsx';
import { call } from '../api/client.ts';
import { POLL_IDLE_MS, useGet, usePages } from '../api/queries.ts';
import type { Delivery, Incident } from '../api/schema';
import { statusOf } from '../status/monitor-status.tsx';
import { useAction } from '../ui/action.ts';
import { Button, Pager } from '../ui/controls.tsx';
import { usePathId } from '../ui/filters.ts';
import { dateTime, labelOf } from '../ui/format.ts';
import { Card, Loaded, PageHeading } from '../ui/layout.tsx';
import { Badge, Facts, Time, type Tone } from '../ui/text.tsx';

const STATE_TONES: Record<Incident['state'], Tone> = { open: 'bad', acknowledged: 'warn', resolved: 'good' };

const EVENT_TONES: Partial<Record<Delivery['event'], Tone>> = {
  'incident.opened': 'bad',
  'link.broke': 'bad',
  'domain.gone': 'bad',
  'incident.escalated': 'warn',
  'monitor.trouble': 'warn',
  'incident.acknowledged': 'busy',
  'link.recovered': 'good',
  'monitor.recovered': 'good',
  'incident.resolved': 'good',
};

export const IncidentState = ({ state }: Pick<Incident, 'state'>): ReactNode => (
  <Badge tone={STATE_TONES[state]}>{labelOf(state)}</Badge>
);

export function Acknowledge({ incident: { id, state } }: { incident: Pick<Incident, 'id' | 'state'> }): ReactNode {
  const acknowledge = useAction(async () => {
    await call('POST /incidents/{id}/acknowledge', { path: { id } });
    return 'Acknowledged. A new break still alerts.';
  });
  if (!useSession().canEdit || state !== 'open') return null;
  return (
    <Button icon={Check} busy={acknowledge.isPending} onClick={() => acknowledge.mutate()}>
      Acknowledge
    </Button>
  );
}

function Timeline({ incident: { id } }: { incident: Incident }): ReactNode {
  const [entries, paging] = usePages('GET /incidents/{id}/timeline', { path: { id } }, { every: () => POLL_IDLE_MS });
  return (
    <Card title="Timeline">
      <Loaded query={entries}>
        {({ items }) => (
          <ol className="timeline">
            {items.map((entry) => (
              <li key={entry.id} className={EVENT_TONES[entry.event] ?? 'plain'}>
                <p>{entry.text}</p>
                <p className="muted small">
                  {labelOf(entry.event)} · {dateTime(entry.at)}
                </p>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
      <Pager paging={paging} />
    </Card>
  );
}

function IncidentView({ incident }: { incident: Incident }): ReactNode {
  const { id, title, state, monitorId, monitorName, acknowledgedAt, acknowledgedBy, escalateAt, resolvedAt } = incident;
  const monitor = useGet('GET /monitors/{id}', { path: { id: monitorId } }, { every: () => POLL_IDLE_MS }).data;
  const facts = {
    State: <IncidentState state={state} />,
    Monitor: (
      <Link to="/monitors/$id" params={{ id: monitorId }}>
        {monitorName}
      </Link>
    ),
    Now: !resolvedAt && monitor && statusOf(monitor).label,
    Cause: labelOf(incident.cause),
    Opened: <Time at={incident.openedAt} />,
    Escalates: escalateAt && <Time at={escalateAt} />,
    Acknowledged: acknowledgedAt && (
      <>
        <Time at={acknowledgedAt} />, by {acknowledgedBy}
      </>
    ),
    Resolved: resolvedAt && <Time at={resolvedAt} />,
  };
  return (
    <>
      <PageHeading title={title} above={<Link to="/incidents">Incidents</Link>}>
        <Acknowledge incident={incident} />
      </PageHeading>
      <Facts className="card bar" of={facts} />
      <Timeline incident={incident} />
      <Card title="Alerts">
        <DeliveryTable query={{ incident: id }} empty="Nobody was alerted" />
      </Card>
    </>
  );
}

export function IncidentScreen(): ReactNode {
  const id = usePathId();
  const query = useGet('GET /incidents/{id}', { path: { id } }, { every: () => POLL_IDLE_MS });
  useOtherWorkspaces('GET /incidents/{id}', id, query.error);
  return <Loaded query={query}>{(incident) => <IncidentView incident={incident} />}</Loaded>;
}
