import { describe, expect, test } from 'vitest';
import { serve, serveProcess } from '../support/server.ts';
import { page, serveSite } from '../support/site.ts';
import { DATABASES } from '../support/storage.ts';
import { until } from '../support/until.ts';

describe.each(DATABASES)('on %s', (database) => {
  test('SIGTERM ends the server cleanly, and the run that it cut short goes on after a restart', async () => {
    const site = await serveSite({ '/': () => {} });
    const server = await serveProcess({ database });
    const { activeRun } = await server.api.post('monitors', { url: site.url, settings: { rate: 1000, timeout: '5m' } });
    const events = await fetch(`${server.url}/api/v1/runs/${activeRun.id}/events`, {
      headers: { authorization: `Bearer ${server.token}` },
    });
    await until(() => site.hits('/').length);
    const { code, stderr } = await server.stop();
    expect(code).toBe(0);
    expect(await events.text()).toContain('event: progress');
    expect(
      new Set(
        stderr
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line).level),
      ),
    ).toEqual(new Set(['info']));

    site.routes['/'] = page();
    expect(await (await serve(server)).api.ended(activeRun.id)).toMatchObject({ state: 'done' });
  });
});
