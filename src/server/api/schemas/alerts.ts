import { z } from 'zod';
import { webUrl } from '../../../model/settings/values.ts';
import { ALERT_EVENTS } from '../../store/schema/alerts.ts';
import { CHANNEL_TYPES, DELIVERY_STATES } from '../../store/schema/enums.ts';
import { email, id, name, time } from '../http/route.ts';

const url = z.string().trim().max(2000).pipe(webUrl);
const named = { name: name.optional() };

export const newChannelSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('email'),
    to: z.preprocess((to) => (typeof to === 'string' ? [to] : to), z.array(email).min(1).max(20)),
    ...named,
  }),
  z.strictObject({
    type: z.literal('webhook'),
    url,
    secret: z
      .string()
      .regex(/^whsec_[A-Za-z\d+/]{32,86}={0,2}$/, 'takes whsec_ and then 24 to 64 bytes in base64')
      .optional()
      .describe('Made for you if left out'),
    ...named,
  }),
  z.strictObject({ type: z.enum(['slack', 'discord', 'teams']), url, ...named }),
  z.strictObject({
    type: z.literal('pagerduty'),
    routingKey: z
      .string()
      .trim()
      .regex(/^\w{32}$/, 'takes the 32 characters of an Events API v2 integration key'),
    url: url.optional().describe('https://events.eu.pagerduty.com/v2/enqueue for an account in the EU'),
    ...named,
  }),
]);
export type NewChannel = z.infer<typeof newChannelSchema>;

export const channelSchema = z.object({
  id,
  type: z.enum(CHANNEL_TYPES),
  name: z.string(),
  target: z.string().describe('Its addresses, or the host of its URL'),
  createdAt: time,
});
export type Channel = z.infer<typeof channelSchema>;

export const deliverySchema = z.object({
  id,
  channelId: id,
  channelName: z.string(),
  monitorId: id.nullable(),
  incidentId: id.nullable(),
  event: z.enum(ALERT_EVENTS),
  title: z.string(),
  state: z.enum(DELIVERY_STATES),
  attempts: z.number(),
  error: z.string().nullable().describe('Of the latest attempt that failed'),
  createdAt: time,
  nextAttemptAt: time.nullable(),
  sentAt: time.nullable(),
});
export type Delivery = z.infer<typeof deliverySchema>;
