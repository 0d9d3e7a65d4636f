import { expect, test } from 'vitest';
import { serveHook } from '../support/receivers.ts';
import { serve, startWorker } from '../support/server.ts';
import { linksTo, serveSite } from '../support/site.ts';
import { query } from '../support/storage.ts';
import { until } from '../support/until.ts';

// PostgreSQL raises its own error for a full disk here, on one table, as it does when only large writes fail.
const REFUSE = `create function no_room() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
  create trigger no_room before insert on findings execute function no_room();
  create trigger no_room before insert on escalations execute function no_room()`;

test("a worker's full disk shows on the server, and the run's result waits for room without another crawl", async () => {
  const server = await serve({ database: 'PostgreSQL', args: ['--allow-network', '127.0.0.0/8', '--max-runs', '0'] });
  const { api, stranger, storage } = server;
  const [site, hook] = await Promise.all([serveSite({ '/': linksTo('/dead') }), serveHook(), startWorker(storage, 'eu')]);
  const channels = [(await api.post('channels', { type: 'webhook', url: hook.url })).id];
  expect(await api.get('status')).toMatchObject({ diskFull: false });
  await query(storage, REFUSE);
  const { activeRun } = await api.post('monitors', { url: site.url, channels, settings: { rate: 1000 } });
  await until(async () => (await api.get('status')).diskFull);
  const refusal = { status: 503, body: { detail: expect.stringContaining('disk is full') } };
  expect(await stranger.request('GET', '/healthz')).toMatchObject(refusal);
  expect(await api.request('POST', 'escalations', { name: 'Night', steps: [{ after: '1h', channels }] })).toMatchObject(refusal);

  await query(storage, 'drop function no_room cascade');
  expect(await api.ended(activeRun.id)).toMatchObject({ state: 'done', added: 1 });
  await api.delivered();
  expect([site.hits('/').length, hook.events()]).toEqual([1, ['incident.opened']]);
});
