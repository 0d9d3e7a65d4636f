import { type ReactNode, useState } from 'react';
import { useSession } from '../accounts/session.ts';
import { NewPassword } from '../accounts/sign-in.tsx';
import { call } from '../api/client.ts';
import { Form, Input, Submit, type Values } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';

export function Account(): ReactNode {
  const user = useSession().session?.user;
  // Changing the key empties the form.
  const [changes, setChanges] = useState(0);
  async function change(values: Values): Promise<string> {
    await call('PUT /password', { body: { current: values.exact('current'), password: values.exact('password') } });
    setChanges(changes + 1);
    return 'Your password is changed, and your other sessions have ended.';
  }
  return (
    <Card title="Change your password" about={`You are signed in as ${user?.email}.`}>
      <Form key={changes} className="form padded" onSubmit={change}>
        <div className="fields">
          <Input name="current" label="Current password" type="password" autoComplete="current-password" required />
          <NewPassword label="New password" />
        </div>
        <div className="actions end">
          <Submit>Change password</Submit>
        </div>
      </Form>
    </Card>
  );
}
