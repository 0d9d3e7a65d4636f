import { type ReactNode, useState } from 'react';
import { type Body, call } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import type { Channel, ChannelType } from '../api/schema';
import { FormDialog } from '../ui/dialog.tsx';
import { Input, Select, type Values } from '../ui/form.tsx';
import { Notice } from '../ui/layout.tsx';

type Field = ChannelType['form'][number];

function readField({ name, kind }: Field, values: Values): string | string[] | undefined {
  if (kind !== 'list') return values.given(name);
  return values
    .text(name)
    .split(/[\s,;]+/)
    .filter(Boolean);
}

/** Undefined when a secret was left empty, which keeps the destination that is stored. */
function readChannel({ type, form }: ChannelType, values: Values): Body<'POST /channels'> | undefined {
  const fields = form.map((field) => [field.name, readField(field, values)]);
  if (fields.some(([, value]) => value === undefined)) return undefined;
  return { type, name: values.given('name'), ...Object.fromEntries(fields) };
}

function DestinationField({
  field: { kind, options = {}, ...labelled },
  channel,
}: {
  field: Field;
  channel?: Channel;
}): ReactNode {
  if (kind === 'list') return <Input {...labelled} required defaultValue={channel?.target} />;
  if (kind === 'choice') {
    const stored = Object.keys(options).find((url) => new URL(url).host === channel?.target);
    return <Select {...labelled} options={options} defaultValue={stored} hint={channel && 'To change it, give the key again.'} />;
  }
  const placeholder = channel && 'Leave empty to keep the stored one';
  return (
    <Input
      {...labelled}
      type={kind === 'url' ? 'url' : 'text'}
      required={!channel}
      autoComplete="off"
      placeholder={placeholder}
    />
  );
}

interface ChannelFormProps {
  channel?: Channel;
  onSecret?: (secret: string) => void;
  onClose: () => void;
}

export const useChannelTypes = (): ChannelType[] | undefined => useGet('GET /channel-types').data?.items;

export function ChannelForm(props: ChannelFormProps): ReactNode {
  const types = useChannelTypes();
  return types && <LoadedForm types={types} {...props} />;
}

function LoadedForm({ types, channel, onSecret, onClose }: ChannelFormProps & { types: ChannelType[] }): ReactNode {
  const [chosen, setChosen] = useState<string | undefined>(channel?.type);
  const type = types.find((each) => (chosen ? each.type === chosen : !each.unavailable)) as ChannelType;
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
          options={Object.fromEntries(types.map((each) => [each.type, each.label]))}
          value={type.type}
          onChange={(event) => setChosen(event.target.value)}
        />
      )}
      {type.unavailable && <Notice tone="warn">Not available: {type.unavailable}.</Notice>}
      {type.form.map((field) => (
        <DestinationField key={`${type.type} ${field.name}`} field={field} channel={channel} />
      ))}
      <Input name="name" label="Name" required={channel !== undefined} defaultValue={channel?.name} placeholder="Optional" />
    </FormDialog>
  );
}
