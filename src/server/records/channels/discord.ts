// An embed's title holds 256 characters, and its description 4,096.

import { SECOND } from '../../store/time.ts';
import { clip, paragraphsOf } from '../alerts/compose.ts';
import { isBadNews } from '../alerts/events.ts';
import type { ChannelDefinition, Failure, Sending } from './definition.ts';
import { type Endpoint, failureOf, post, webhookUrlInput } from './post.ts';

const RED = 0xc62828;
const GREEN = 0x2e7d32;

/** A backslash makes any mark literal. The colon's keeps a stranger's URL from becoming a link. */
const escaped = (text: string): string => text.replace(/[\\*_~`|<>[\]()#@:-]/g, '\\$&');

function send(sending: Sending<Endpoint>): Promise<Failure | undefined> {
  const { alert, destination } = sending;
  const description = escaped(paragraphsOf(alert, 4096, (text) => escaped(text).length).join('\n\n'));
  const embed = {
    title: clip(escaped(alert.title), 256),
    description: description || undefined,
    // Discord refuses the whole message if the link's host has no dot, as `localhost` has none.
    url: new URL(alert.link).hostname.includes('.') ? alert.link : undefined,
    color: isBadNews(alert.event) ? RED : GREEN,
  };
  // Without `wait`, a message that is not saved still gets a success.
  const url = new URL(destination.url);
  url.searchParams.set('wait', 'true');
  return post(sending, {
    url: url.href,
    body: JSON.stringify({ embeds: [embed], allowed_mentions: { parse: [] } }),
    judge(answer) {
      const failure = failureOf(answer, sending);
      const seconds = Number(answer.text.match(/"retry_after":\s*([\d.]+)/)?.[1]);
      return failure && seconds > 0 ? { ...failure, waitMs: seconds * SECOND } : failure;
    },
  });
}

export const discord: ChannelDefinition<Endpoint> = {
  label: 'Discord',
  ...webhookUrlInput("From the channel's settings, under Integrations and Webhooks."),
  send,
};
