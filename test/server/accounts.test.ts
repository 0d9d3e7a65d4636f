import { describe, expect, test } from 'vitest';
import { DATABASES, PASSWORD, serve, signedIn } from '../support/server.ts';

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
