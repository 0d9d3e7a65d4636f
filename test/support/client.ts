// Talks to a server's API as a client does.
import { expect } from 'vitest';
import { until } from './until.ts';

export const PASSWORD = 'plums and quinces';

/**
 * `request` resolves to { status, headers, body }. The others expect success and resolve to the body.
 * A path without a leading slash is under /api/v1.
 */
export function client(origin, headers = {}) {
  async function request(method, path, body = undefined) {
    const response = await fetch(new URL(path, `${origin}/api/v1/`), {
      method,
      headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = Buffer.from(await response.arrayBuffer()).toString();
    return {
      status: response.status,
      headers: response.headers,
      body: /json/.test(response.headers.get('content-type')) ? JSON.parse(text) : text,
    };
  }
  const succeeding = (method) => async (path, body) => {
    const answer = await request(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
    return answer.body;
  };
  const api = {
    request,
    get: succeeding('GET'),
    post: succeeding('POST'),
    put: succeeding('PUT'),
    patch: succeeding('PATCH'),
    delete: succeeding('DELETE'),
    list: async (path) => (await api.get(path)).items,
    with: (more) => client(origin, { ...headers, ...more }),
    withToken: (token) => client(origin, { authorization: `Bearer ${token}` }),
    /** Resolves to the run once it has ended. */
    ended: (id) => until(() => api.get(`runs/${id}`).then((run) => run.finishedAt && run)),
    run: async (monitor) => api.ended((await api.post(`monitors/${monitor.id}/runs`)).id),
    /** Adds a monitor, and waits for its first run. */
    async monitor(url, { settings, ...fields } = {}) {
      const monitor = await api.post('monitors', { url, settings: { rate: 1000, ...settings }, ...fields });
      return { ...monitor, firstRun: await api.ended((monitor.activeRun ?? monitor.lastRun).id) };
    },
    findings: (monitor, query = '') => api.list(`monitors/${monitor.id}/findings?${query}`),
    /** Resolves once no alert is waiting to be sent. */
    delivered: () => until(async () => (await api.list('deliveries?state=pending')).length === 0),
  };
  return api;
}

/** A client with the cookie that a sign-in route answered with. */
export async function signedIn(server, path, body) {
  const answer = await server.stranger.request('POST', path, body);
  expect(answer.status, JSON.stringify(answer.body)).toBe(200);
  const cookie = answer.headers.get('set-cookie').split(';')[0];
  return { ...client(server.url, { cookie, 'x-csrf-token': answer.body.csrfToken }), cookie, session: answer.body };
}
