import type { AlertEvent } from '../../store/schema/alerts.ts';

/** Whether somebody has to act on the event. */
export const needsAction = (event: AlertEvent): boolean =>
  ['incident.opened', 'incident.escalated', 'link.broke', 'domain.gone', 'monitor.trouble'].includes(event);
