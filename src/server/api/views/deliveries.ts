import type { DeliveryRow } from '../../store/schema/alerts.ts';
import { fromJson } from '../../store/schema/json.ts';
import { iso, isoOrNull } from '../../store/time.ts';
import type { Delivery } from '../schemas/alerts.ts';

export function showDelivery(row: DeliveryRow & { channelName: string }): Delivery {
  const { event, title } = fromJson(row.alert);
  return {
    ...row,
    event,
    title,
    createdAt: iso(row.createdAt),
    nextAttemptAt: isoOrNull(row.nextAttemptAt),
    sentAt: isoOrNull(row.sentAt),
  };
}
