import { type ReactNode, useState } from 'react';
import { useVisit } from '../accounts/session.ts';
import { type Body, call } from '../api/client.ts';
import type { Channel } from '../api/schema';
import { FormDialog } from '../ui/dialog.tsx';
import { Input, Select, type Values } from '../ui/form.tsx';
import { Notice } from '../ui/layout.tsx';

type Type = Channel['type'];

export const CHANNEL_TYPES: Record<Type, string> = {
  email: 'Email',
  slack: 'Slack',
  discord: 'Discord',
  teams: 'Microsoft Teams',
  pagerduty: 'PagerDuty',
  webhook: 'Webhook',
};

const URL_HINTS = {
  slack: 'The URL of an incoming webhook of your Slack app.',
  discord: "From the channel's settings, under Integrations and Webhooks.",
  teams: 'The URL of a workflow that posts to a channel when a webhook request is received.',
  webhook: 'It gets JSON, signed as the Standard Webhooks specification says.',
};
const PAGERDUTY_REGIONS = { us: 'US', eu: 'EU' };
const PAGERDUTY_EU = 'https://events.eu.pagerduty.com/v2/enqueue';

/** Undefined when the destination was left empty, which keeps the one that is stored. */
function readChannel(type: Type, values: Values): Body<'POST /channels'> | undefined {
  const name = values.given('name');
  if (type === 'email')
    return {
      type,
      name,
      to: values
        .text('to')
        .split(/[\s,;]+/)
        .filter(Boolean),
    };
  const [url, routingKey] = [values.given('url'), values.given('routingKey')];
  if (type !== 'pagerduty') return url === undefined ? undefined : { type, name, url };
  return routingKey === undefined
    ? undefined
    : { type, name, routingKey, url: values.text('region') === 'eu' ? PAGERDUTY_EU : undefined };
}

function Destination({ type, channel }: { type: Type; channel?: Channel }): ReactNode {
  const secret = { required: !channel, autoComplete: 'off', placeholder: channel && 'Leave empty to keep the stored one' };
  if (type === 'email')
    return (
      <Input name="to" label="Addresses" required defaultValue={channel?.target} hint="Up to 20, with commas between them." />
    );
  if (type !== 'pagerduty')
    return <Input key={type} name="url" label="Webhook URL" type="url" hint={URL_HINTS[type]} {...secret} />;
  const region = channel?.target === new URL(PAGERDUTY_EU).host ? 'eu' : 'us';
  return (
    <>
      <Input name="routingKey" label="Integration key" hint="Of an Events API v2 integration." {...secret} />
      <Select
        name="region"
        label="Service region"
        options={PAGERDUTY_REGIONS}
        defaultValue={region}
        hint={channel && 'To change it, give the key again.'}
      />
    </>
  );
}

interface ChannelFormProps {
  channel?: Channel;
  onSecret?: (secret: string) => void;
  onClose: () => void;
}

export function ChannelForm({ channel, onSecret, onClose }: ChannelFormProps): ReactNode {
  const canMail = useVisit().instance.email;
  const [type, setType] = useState<Type>(channel?.type ?? (canMail ? 'email' : 'slack'));
  async function save(values: Values): Promise<string> {
    const body = readChannel(type, values);
    if (channel) {
      const path = { id: channel.id };
      await (body
        ? call('PUT /channels/{id}', { path, body })
        : call('PATCH /channels/{id}', { path, body: { name: values.text('name') } }));
      return 'Saved.';
    }
    const { secret } = await call('POST /channels', { body });
    if (secret) onSecret?.(secret);
    return 'Added. Choose it in the monitors that should alert it.';
  }
  return (
    <FormDialog title={channel ? 'Edit channel' : 'Add a channel'} submit="Save" onSubmit={save} onClose={onClose}>
      {!channel && (
        <Select
          name="type"
          label="Type"
          options={CHANNEL_TYPES}
          value={type}
          onChange={(event) => setType(event.target.value as Type)}
        />
      )}
      {type === 'email' && !canMail && (
        <Notice tone="warn">This server cannot send mail until its operator starts it with --smtp.</Notice>
      )}
      <Destination type={type} channel={channel} />
      <Input name="name" label="Name" required={channel !== undefined} defaultValue={channel?.name} placeholder="Optional" />
    </FormDialog>
  );
}
