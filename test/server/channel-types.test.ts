import { expect, test } from 'vitest';
import { serve } from '../support/server.ts';

const SAMPLES = { url: 'https://hooks.example/path', key: 'k'.repeat(32), list: ['one@example.com'] };

test('each type of channel accepts what its form asks for, and says when the server cannot use it', async () => {
  const { api } = await serve();
  const types = await api.list('channel-types');
  expect(types.filter(({ unavailable }) => unavailable).map(({ type }) => type)).toEqual(['email']);
  const targets = {};
  for (const { type, form, unavailable } of types) {
    const fields = form.map(({ name, kind, options }) => [name, SAMPLES[kind] ?? Object.keys(options).at(-1)]);
    const { status, body } = await api.request('POST', 'channels', { type, ...Object.fromEntries(fields) });
    expect([status, body.errors?.[0].message], type).toEqual([unavailable ? 400 : 201, unavailable]);
    targets[type] = body.target;
  }
  expect(targets).toMatchObject({ slack: 'hooks.example', pagerduty: 'events.eu.pagerduty.com' });
});
