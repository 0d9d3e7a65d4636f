// An Adaptive Card, which is the form that a Workflows webhook takes. A message holds 28 KB, counted as UTF-16.
import { paragraphsOf } from '../alerts/compose.ts';
import type { ChannelDefinition, SendFailure, SendRequest } from './definition.ts';
import { type Endpoint, failureFromResponse, post, webhookUrlInput } from './post.ts';

/** A TextRun, unlike a TextBlock, is never read as Markdown. Both expand {{DATE()}} and {{TIME()}}. */
const literal = (text: string, style: object = {}): object => ({
  type: 'TextRun',
  text: text.replace(/\{(?=\{)/g, '{ '),
  ...style,
});

function send(request: SendRequest<Endpoint>): Promise<SendFailure | undefined> {
  const { alert } = request;
  const lines = paragraphsOf(alert, 6000, (text) => JSON.stringify(text).length).flatMap((paragraph) =>
    paragraph
      .split('\n')
      .map((text, at) => ({ type: 'RichTextBlock', spacing: at ? 'none' : 'medium', inlines: [literal(text)] })),
  );
  const card = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    body: [{ type: 'RichTextBlock', inlines: [literal(alert.title, { weight: 'bolder', size: 'medium' })] }, ...lines],
    actions: [{ type: 'Action.OpenUrl', title: 'Open in Linkproof', url: alert.link }],
  };
  return post(request, {
    body: JSON.stringify({
      type: 'message',
      attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content: card }],
    }),
    judge(response) {
      // The older connectors answer 200, and put the real status in the text.
      const status = response.text.match(/Teams endpoint returned HTTP error (\d{3})/)?.[1];
      return failureFromResponse(status ? { ...response, status: Number(status) } : response, request);
    },
  });
}

export const teams: ChannelDefinition<Endpoint> = {
  label: 'Microsoft Teams',
  ...webhookUrlInput('The URL of a workflow that posts to a channel when a webhook request is received.'),
  send,
};
