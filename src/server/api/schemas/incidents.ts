import { z } from 'zod';
import { duration } from '../../../model/settings/values.ts';
import { ALERT_EVENTS } from '../../store/schema/alerts.ts';
import { INCIDENT_CAUSES, INCIDENT_STATES } from '../../store/schema/enums.ts';
import { id, name, time } from '../http/route.ts';

export const incidentSchema = z.object({
  id,
  monitorId: id,
  monitorName: z.string(),
  state: z.enum(INCIDENT_STATES),
  cause: z.enum(INCIDENT_CAUSES),
  title: z.string().describe('What it opened with'),
  openedAt: time,
  escalateAt: time.nullable(),
  acknowledgedAt: time.nullable(),
  acknowledgedBy: z.string().nullable(),
  resolvedAt: time.nullable(),
});
export type Incident = z.infer<typeof incidentSchema>;

export const timelineEntrySchema = z.object({ id, event: z.enum(ALERT_EVENTS), text: z.string(), at: time });
export type TimelineEntry = z.infer<typeof timelineEntrySchema>;

const step = z.strictObject({ after: duration('30d'), channels: z.array(id).min(1).max(50) });

export const newEscalationSchema = z.strictObject({
  name,
  steps: z.array(step).min(1).max(20).describe('Each waits `after` the one before; the first, after the alert itself'),
});

export const escalationSchema = z.object({
  id,
  name: z.string(),
  steps: z.array(z.object({ after: z.string(), channels: z.array(id) })),
});
export type Escalation = z.infer<typeof escalationSchema>;
