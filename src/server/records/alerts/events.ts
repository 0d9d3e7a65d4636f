import type { AlertEvent } from '../../store/schema/alerts.ts';

/** Whether the event asks somebody to act. */
export const isBadNews = (event: AlertEvent): boolean =>
  ['incident.opened', 'incident.escalated', 'link.broke', 'domain.gone', 'monitor.trouble'].includes(event);
