// Adding, importing and editing monitors.
import { Link, useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { counted } from '../../src/util/plain-text.ts';
import { useVisit } from '../accounts/session.ts';
import { type Choices, WithChoices } from '../alerts/choices.tsx';
import { type Body, call } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import type { Defaults, Monitor, Settings } from '../api/schema';
import { Confirm } from '../ui/dialog.tsx';
import { keysOf, usePathId } from '../ui/filters.ts';
import { ADDRESS_INPUT, Advanced, Form, Input, Lines, Submit, type Values } from '../ui/form.tsx';
import { Card, Loaded, Notice, PageHeading } from '../ui/layout.tsx';
import { LinkWatchField, readWatch, WatchFields } from './schedule-fields.tsx';
import { SettingsFields } from './settings-fields.tsx';

const EVERYTHING = 'Schedule, alerts, what to read and ignore, browser, sign-in';

function Screen({
  title,
  above,
  children,
}: {
  title: string;
  above?: ReactNode;
  children: (choices: Choices) => ReactNode;
}): ReactNode {
  return (
    <div className="narrow">
      <PageHeading title={title} above={above ?? <Link to="/">Monitors</Link>} />
      {useVisit().canEdit ? <WithChoices>{children}</WithChoices> : <Notice>This takes the role of editor.</Notice>}
    </div>
  );
}

function WithDefaults({ children }: { children: (defaults: Defaults) => ReactNode }): ReactNode {
  return <Loaded query={useGet('GET /workspace')}>{({ defaults }) => children(defaults)}</Loaded>;
}

const undoesDefault = (defaults: Defaults, settings: Settings = {}): boolean =>
  keysOf(defaults.settings ?? {}).some((name) => settings[name] === undefined);

/** The server lays a new monitor over the workspace's defaults, so one that was cleared in the form takes a second step. */
async function addMonitor(body: Body<'POST /monitors'>, defaults: Defaults): Promise<string> {
  const paused = undoesDefault(defaults, body.settings);
  const { id } = await call('POST /monitors', { body: { ...body, paused } });
  if (paused) {
    await call('PATCH /monitors/{id}', { path: { id }, body: { settings: body.settings, paused: false } });
    await call('POST /monitors/{id}/runs', { path: { id } });
  }
  return id;
}

export function NewMonitor(): ReactNode {
  const navigate = useNavigate();
  const form = (choices: Choices, defaults: Defaults): ReactNode => {
    async function add(values: Values): Promise<void> {
      const id = await addMonitor({ url: values.text('url'), name: values.given('name'), ...readWatch(values) }, defaults);
      await navigate({ to: '/monitors/$id', params: { id } });
    }
    return (
      <Form className="card form padded" onSubmit={add}>
        <Input
          name="url"
          label="Start URL"
          placeholder="example.com"
          autoFocus
          hint="A host name is enough. The first check starts at once."
          {...ADDRESS_INPUT}
        />
        <Advanced about={EVERYTHING}>
          <WatchFields given={defaults} choices={choices}>
            <Input name="name" label="Name" placeholder="Its address" />
          </WatchFields>
          <SettingsFields settings={defaults.settings ?? {}} withSecrets />
        </Advanced>
        <div className="actions end sticky">
          <Submit>Add monitor</Submit>
        </div>
      </Form>
    );
  };
  return (
    <Screen title="Add a monitor">{(choices) => <WithDefaults>{(defaults) => form(choices, defaults)}</WithDefaults>}</Screen>
  );
}

export function ImportMonitors(): ReactNode {
  const navigate = useNavigate();
  async function add(values: Values): Promise<string> {
    const { settings: _, ...watch } = readWatch(values);
    const { items, skipped } = await call('POST /monitors/import', { body: { urls: values.exact('urls'), ...watch } });
    await navigate({ to: '/' });
    return `Added ${counted(items.length, 'monitor')}.${skipped.length > 0 ? ` Skipped ${skipped.length} watched already.` : ''}`;
  }
  const form = (choices: Choices, defaults: Defaults): ReactNode => (
    <Form className="card form padded" onSubmit={add}>
      <Lines
        name="urls"
        label="Sites"
        rows={8}
        required
        placeholder={'example.com\ndocs.example.org'}
        hint="One to a line. A column pasted from a spreadsheet will do. They are crawled with the workspace's default settings."
      />
      <WatchFields given={defaults} choices={choices} />
      <div className="actions end">
        <Submit>Import</Submit>
      </div>
    </Form>
  );
  return (
    <Screen title="Import monitors">{(choices) => <WithDefaults>{(defaults) => form(choices, defaults)}</WithDefaults>}</Screen>
  );
}

function EditForm({ monitor, watch, choices }: { monitor: Monitor; watch: string | null; choices: Choices }): ReactNode {
  const navigate = useNavigate();
  const { id } = monitor;
  async function save(values: Values): Promise<string> {
    // A name that was left alone goes on following the address.
    const name = values.text('name') === monitor.name ? undefined : values.text('name');
    const forget = values.all('forget') as ('header' | 'basicAuth')[];
    await call('PATCH /monitors/{id}', { path: { id }, body: { url: values.text('url'), name, forget, ...readWatch(values) } });
    const every = values.given('watch') ?? null;
    if (every !== watch) await call('PUT /monitors/{id}/watch', { path: { id }, body: { every } });
    await navigate({ to: '/monitors/$id', params: { id } });
    return 'Saved. The next run uses the new settings.';
  }
  async function remove(): Promise<string> {
    await call('DELETE /monitors/{id}', { path: { id } });
    await navigate({ to: '/' });
    return 'The monitor is deleted.';
  }
  const consequence = 'Its findings, runs, incidents and public links go with it. This cannot be undone.';
  return (
    <>
      <Form className="card form padded" onSubmit={save}>
        <div className="fields">
          <Input name="url" label="Start URL" defaultValue={monitor.url} {...ADDRESS_INPUT} />
          <Input name="name" label="Name" required defaultValue={monitor.name} />
        </div>
        <WatchFields given={monitor} choices={choices}>
          <LinkWatchField every={watch} />
        </WatchFields>
        <Advanced about="What to read and ignore, browser, limits, sign-in">
          <SettingsFields settings={monitor.settings} monitor={monitor} withSecrets />
        </Advanced>
        <div className="actions end sticky">
          <Link to="/monitors/$id" params={{ id }} className="button">
            Cancel
          </Link>
          <Submit>Save</Submit>
        </div>
      </Form>
      <Card
        title="Delete this monitor"
        about="To stop it for a while, pause it instead."
        actions={<Confirm look="danger" verb="Delete" subject={monitor.name} consequence={consequence} act={remove} />}
      />
    </>
  );
}

export function EditMonitor(): ReactNode {
  const id = usePathId();
  const query = useGet('GET /monitors/{id}', { path: { id } });
  const watch = useGet('GET /monitors/{id}/watch', { path: { id } });
  const above = (
    <Link to="/monitors/$id" params={{ id }}>
      {query.data?.name ?? 'Monitor'}
    </Link>
  );
  return (
    <Screen title="Edit monitor" above={above}>
      {(choices) => (
        <Loaded query={query}>
          {(monitor) => (
            <Loaded query={watch}>{({ every }) => <EditForm monitor={monitor} watch={every} choices={choices} />}</Loaded>
          )}
        </Loaded>
      )}
    </Screen>
  );
}
