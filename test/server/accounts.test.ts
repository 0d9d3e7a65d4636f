import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { PASSWORD, signedIn } from '../support/client.ts';
import { serve } from '../support/server.ts';
import { serveSite } from '../support/site.ts';
import { DATABASES } from '../support/storage.ts';
import { until } from '../support/until.ts';

const email = 'owner@example.com';
const tokenIn = ({ link }) => link.split('#')[1];
const statusOf = async (client, ...request) => (await client.request(...request)).status;

async function setUp(options) {
  const server = await serve(options);
  return { ...server, owner: await signedIn(server, 'setup', { token: server.setupToken, email, password: PASSWORD }) };
}

describe.each(DATABASES)('on %s', (database) => {
  test('the printed link makes the first administrator, once', async () => {
    const server = await serve({ database });
    const { stranger, setupToken: token } = server;
    expect(await stranger.get('instance')).toEqual({ needsSetup: true, anonymousScans: false, email: false });
    expect(await statusOf(stranger, 'POST', 'setup', { token: 'guess', email, password: PASSWORD })).toBe(400);
    expect((await stranger.request('POST', 'setup', { token, email, password: 'short' })).body.errors).toMatchObject([
      { field: 'password' },
    ]);
    const racing = await Promise.all(
      ['a', 'b'].map((name) => stranger.request('POST', 'setup', { token, email: `${name}@example.com`, password: PASSWORD })),
    );
    expect(racing.map(({ status }) => status).sort()).toEqual([200, 400]);
    const { body, headers } = racing.find(({ status }) => status === 200);
    expect(body).toMatchObject({ admin: true, workspaces: [{ role: 'owner' }] });
    expect(headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    await server.stop();
    expect((await serve(server)).setupToken).toBeUndefined();
  });

  test('a cookie changes nothing without its CSRF token, and a new password ends the other sessions', async () => {
    const server = await setUp({ database });
    const { owner, stranger } = server;
    const cookieOnly = stranger.with({ cookie: owner.cookie });
    expect(await statusOf(cookieOnly, 'GET', 'monitors')).toBe(200);
    expect(await statusOf(cookieOnly, 'PATCH', 'workspace', { name: 'Forged' })).toBe(403);
    expect(
      await statusOf(stranger.with({ 'content-type': 'text/plain' }), 'POST', 'session', { email, password: PASSWORD }),
    ).toBe(415);

    const laptop = await signedIn(server, 'session', { email: ' Owner@Example.com', password: PASSWORD });
    expect(await statusOf(owner, 'PUT', 'password', { current: 'not the one', password: 'damsons and sloes' })).toBe(400);
    await owner.put('password', { current: PASSWORD, password: 'damsons and sloes' });
    expect([await statusOf(owner, 'GET', 'session'), await statusOf(laptop, 'GET', 'session')]).toEqual([200, 401]);
    expect(await statusOf(stranger, 'POST', 'session', { email, password: PASSWORD })).toBe(401);

    const reset = { token: tokenIn(await server.api.post('password-resets', { email })), password: PASSWORD };
    const fresh = await signedIn(server, 'password-resets/accept', reset);
    expect([await statusOf(owner, 'GET', 'session'), await statusOf(stranger, 'POST', 'password-resets/accept', reset)]).toEqual([
      401, 400,
    ]);
    await fresh.delete('session');
    expect(await statusOf(fresh, 'GET', 'session')).toBe(401);
  });

  test('members join by invitation, and leave with the tokens that they made', async () => {
    const server = await setUp({ database });
    const { owner, stranger } = server;
    const invite = async (client, role) => tokenIn(await client.post('invitations', { email: 'guest@example.com', role }));
    const token = await invite(owner, 'owner');
    expect(await stranger.post('invitations/preview', { token })).toEqual({
      email: 'guest@example.com',
      workspace: 'Main',
      role: 'owner',
      hasAccount: false,
    });
    const guest = await signedIn(server, 'invitations/accept', { token, name: 'Guest', password: 'rhubarb in spring' });
    expect(guest.session).toMatchObject({ admin: false, workspaces: [{ role: 'owner' }] });
    expect(await guest.list('tokens')).toEqual([]);
    const script = stranger.withToken((await guest.post('tokens', { name: 'Script' })).token);
    expect(await statusOf(script, 'GET', 'monitors')).toBe(200);

    const second = owner.with({ 'x-workspace': (await owner.post('workspaces', { name: 'Second' })).id });
    const another = await invite(second, 'viewer');
    expect(await statusOf(stranger, 'POST', 'invitations/accept', { token: another, password: 'a password of my own' })).toBe(
      400,
    );
    await signedIn(server, 'invitations/accept', { token: another, password: 'rhubarb in spring' });

    const [first, joined] = await owner.list('members');
    await owner.delete(`members/${joined.id}`);
    expect(await statusOf(script, 'GET', 'monitors')).toBe(401);
    expect(await guest.list('workspaces')).toMatchObject([{ name: 'Second', role: 'viewer' }]);
    expect(await statusOf(owner, 'PATCH', `members/${first.id}`, { role: 'viewer' })).toBe(409);
    expect(await statusOf(owner, 'DELETE', 'workspace')).toBe(409);
    await second.delete('workspace');
    expect(await statusOf(guest, 'GET', 'monitors')).toBe(404);

    await owner.delete(`tokens/${(await owner.list('tokens'))[0].id}`);
    expect(await statusOf(server.api, 'GET', 'monitors')).toBe(401);
  });
});

test('sign-in is rate-limited, by the address that only a trusted proxy may name', async () => {
  const guess = ({ stranger }, from) =>
    stranger.with({ 'x-forwarded-for': from }).request('POST', 'session', { email, password: 'wrong' });
  const guesses = async (server, count, from) =>
    (await Promise.all(Array.from({ length: count }, (_, at) => guess(server, from(at))))).map(({ status }) => status);
  const direct = await serve();
  expect(await guesses(direct, 10, (at) => `192.0.2.${at}`)).toEqual(Array(10).fill(401));
  const refused = await guess(direct, '192.0.2.99');
  expect([refused.status, refused.headers.get('retry-after') > 0]).toEqual([429, true]);

  const proxied = await serve({ args: ['--trust-proxy', '127.0.0.1'] });
  expect((await guesses(proxied, 21, (at) => `192.0.2.${at}`)).sort()).toEqual([...Array(20).fill(401), 429]);
});

async function withSecondOwner(server, address = 'guest@example.com') {
  const token = tokenIn(await server.api.post('invitations', { email: address, role: 'owner' }));
  const guest = await signedIn(server, 'invitations/accept', { token, password: PASSWORD });
  const { id } = (await server.api.list('members')).find((member) => member.email === address);
  return { guest, member: `members/${id}` };
}

test('invitations and reset links end with the access of whoever made them, and with a new password', async () => {
  const server = await setUp();
  const { owner, stranger, api } = server;
  let count = 0;
  const invite = async (client) => tokenIn(await client.post('invitations', { email: `${count++}@example.com`, role: 'owner' }));
  const isOpen = async (token) => (await statusOf(stranger, 'POST', 'invitations/preview', { token })) === 200;
  const kept = [await invite(owner), await invite(api)];

  for (const end of [(member) => owner.delete(member), (member) => owner.patch(member, { role: 'editor' })]) {
    const { guest, member } = await withSecondOwner(server);
    const script = stranger.withToken((await guest.post('tokens', { name: 'Script', role: 'owner' })).token);
    const made = [await invite(guest), await invite(script)];
    await end(member);
    expect(await Promise.all([...made, ...kept].map(isOpen))).toEqual([false, false, true, true]);
  }

  const leaked = await owner.post('tokens', { name: 'Leaked', role: 'owner' });
  const byToken = await invite(stranger.withToken(leaked.token));
  await owner.delete(`tokens/${leaked.id}`);
  expect(await isOpen(byToken)).toBe(false);

  const token = tokenIn(await api.post('password-resets', { email }));
  await owner.put('password', { current: PASSWORD, password: 'damsons and sloes' });
  expect(await statusOf(stranger, 'POST', 'password-resets/accept', { token, password: PASSWORD })).toBe(400);
});

test('an invitation whose maker was not recorded ends when any owner leaves', async () => {
  const server = await setUp();
  const { member } = await withSecondOwner(server);
  await server.owner.post('invitations', { email: 'old@example.com', role: 'owner' });
  await server.db.updateTable('passes').set({ userId: null }).execute();
  await server.owner.delete(member);
  expect(await server.owner.list('invitations')).toEqual([]);
});

test('a request whose body arrives after its token was revoked is refused', async () => {
  const server = await serve();
  const { id, token } = await server.api.post('tokens', { name: 'Slow', role: 'owner' });
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const slow = request(`${server.url}/api/v1/tokens`, { method: 'POST', headers });
  slow.write('{"name":');
  await until(async () => (await server.api.list('tokens')).find((each) => each.id === id).lastUsedAt);
  await server.api.delete(`tokens/${id}`);
  const [answer] = await once(slow.end('"Another"}'), 'response');
  expect(answer.resume().statusCode).toBe(401);
});

test('a stream ends with its token, session or membership, also when another server ends that', async () => {
  const server = await setUp({ database: 'PostgreSQL' });
  const [other, site] = await Promise.all([serve(server), serveSite({ '/': () => {} })]);
  const { activeRun } = await server.api.post('monitors', { url: site.url, settings: { timeout: '5m' } });
  const follow = (headers) => fetch(`${other.url}/api/v1/runs/${activeRun.id}/events`, { headers });
  const script = await server.api.post('tokens', { name: 'Script' });
  const { guest, member } = await withSecondOwner(server);
  // The guest keeps another workspace, which must not count as access to this one.
  const second = server.api.with({ 'x-workspace': (await server.api.post('workspaces', { name: 'Second' })).id });
  await withSecondOwner({ ...server, api: second });
  const staying = await follow({ authorization: `Bearer ${server.token}` });

  for (const [headers, end] of [
    [{ authorization: `Bearer ${script.token}` }, () => server.api.delete(`tokens/${script.id}`)],
    [{ cookie: guest.cookie }, () => server.api.delete(member)],
    [{ cookie: server.owner.cookie }, () => server.owner.delete('session')],
  ]) {
    const stream = await follow(headers);
    await end();
    expect(await stream.text()).toMatch(/^event: progress(?!.*event: end)/s);
  }
  await server.api.post(`runs/${activeRun.id}/cancel`);
  expect(await staying.text()).toContain('event: end');
});
