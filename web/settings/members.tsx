import { UserPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Membership, useSession } from '../accounts/session.ts';
import { type ApiResponse, call } from '../api/client.ts';
import { usePages } from '../api/queries.ts';
import { useAction } from '../ui/action.ts';
import { Button } from '../ui/controls.tsx';
import { Confirm, DialogButton, FormDialog, SecretDialog } from '../ui/dialog.tsx';
import { Input, optionsOf, Select, type Values } from '../ui/form.tsx';
import { Card, Empty } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/text.tsx';

export type Role = Membership['role'];
type Member = ApiResponse<'GET /members'>['items'][number];
type Invitation = ApiResponse<'GET /invitations'>['items'][number];

export const ROLES: Record<Role, string> = { viewer: 'Viewer', editor: 'Editor', owner: 'Owner' };

export const roleField = (
  <Select
    name="role"
    label="Role"
    options={ROLES}
    defaultValue="editor"
    hint="Viewers read. Editors also change monitors, findings and alerts. Owners also manage members and tokens."
  />
);

function RoleOf({ member: { id, name, role } }: { member: Member }): ReactNode {
  const change = useAction((chosen: Role) => call('PATCH /members/{id}', { path: { id }, body: { role: chosen } }));
  if (!useSession().isOwner) return ROLES[role];
  return (
    <select
      aria-label={`Role of ${name}`}
      value={change.isPending ? change.variables : role}
      onChange={(event) => change.mutate(event.target.value as Role)}
    >
      {optionsOf(ROLES)}
    </select>
  );
}

function Buttons({ member: { id, name, email } }: { member: Member }): ReactNode {
  const { session, isOwner } = useSession();
  const reset = useAction(() => call('POST /password-resets', { body: { email } }));
  return (
    <>
      {session?.admin && (
        <Button look="quiet" busy={reset.isPending} onClick={() => reset.mutate()}>
          Reset password
        </Button>
      )}
      {isOwner && (
        <Confirm
          verb="Remove"
          subject={name}
          consequence="They lose access to this workspace, and the API tokens that they made stop working."
          act={() => call('DELETE /members/{id}', { path: { id } })}
        />
      )}
      {reset.data && (
        <SecretDialog title="Password link" value={reset.data.link} onClose={reset.reset}>
          With this link, {email} sets a new password.
        </SecretDialog>
      )}
    </>
  );
}

const MEMBER_COLUMNS: Column<Member>[] = [
  {
    name: 'Member',
    look: 'main',
    cell: ({ name, email }) => (
      <>
        <span className="strong">{name}</span>
        {name !== email && <p className="muted small">{email}</p>}
      </>
    ),
  },
  { name: 'Role', cell: (member) => <RoleOf member={member} /> },
  { name: 'Actions', look: 'buttons', cell: (member) => <Buttons member={member} /> },
];

const INVITATION_COLUMNS: Column<Invitation>[] = [
  { name: 'Invited', look: 'main', cell: ({ email }) => email },
  { name: 'Role', cell: ({ role }) => ROLES[role] },
  { name: 'Expires', cell: ({ expiresAt }) => <Time at={expiresAt} /> },
  {
    name: 'Actions',
    look: 'buttons',
    cell: ({ id, email }) => (
      <Confirm
        verb="Withdraw"
        subject={`the invitation of ${email}`}
        consequence="Its link stops working."
        act={() => call('DELETE /invitations/{id}', { path: { id } })}
      />
    ),
  },
];

export function Members(): ReactNode {
  const { isOwner } = useSession();
  const [invited, setInvited] = useState<ApiResponse<'POST /invitations'>>();
  const invitations = usePages('GET /invitations', {}, { enabled: isOwner });
  const invite = async (values: Values): Promise<void> =>
    setInvited(await call('POST /invitations', { body: { email: values.text('email'), role: values.text('role') as Role } }));
  const form = (close: () => void): ReactNode => (
    <FormDialog title="Invite somebody" submit="Make the link" onSubmit={invite} onClose={close}>
      <Input name="email" label="Email" type="email" required />
      {roleField}
    </FormDialog>
  );
  const add = isOwner && (
    <DialogButton look="primary" icon={UserPlus} opens={form}>
      Invite
    </DialogButton>
  );
  return (
    <>
      <Card title="Members" actions={add}>
        <Table
          list={usePages('GET /members')}
          columns={MEMBER_COLUMNS}
          empty={<Empty icon={UserPlus} title="No members yet" />}
        />
      </Card>
      {Boolean(invitations[0].data?.items.length) && (
        <Card title="Open invitations">
          <Table list={invitations} columns={INVITATION_COLUMNS} empty={null} />
        </Card>
      )}
      {invited && (
        <SecretDialog title="Invitation link" value={invited.link} onClose={() => setInvited(undefined)}>
          Send this link to {invited.email}.
        </SecretDialog>
      )}
    </>
  );
}
