import { createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { serveHook, serveSmtp } from '../support/receivers.ts';
import { serve } from '../support/server.ts';
import { linksTo, page, serveSite } from '../support/site.ts';
import { DATABASES } from '../support/storage.ts';

describe.each(DATABASES)('on %s', (database) => {
  test('a link that breaks causes one mail and one signed webhook, and so does its recovery', async () => {
    const [smtp, hook] = [await serveSmtp(), await serveHook()];
    const site = await serveSite({
      '/': linksTo('/prices', '/cider', '/about'),
      '/about': linksTo('/prices'),
      '/prices': page(),
      '/cider': page(),
    });
    const { api, url } = await serve({ database, env: { LINKPROOF_SMTP: smtp.url } });
    const mail = await api.post('channels', { type: 'email', to: ['owner@example.com'] });
    const webhook = await api.post('channels', { type: 'webhook', url: hook.url });

    const monitor = await api.monitor(site.url, { name: 'Orchard', channels: [mail.id, webhook.id] });
    expect(monitor.firstRun).toMatchObject({ state: 'done', sentence: 'Checked 4 links, found none broken.' });

    delete site.routes['/prices'];
    delete site.routes['/cider'];
    const breaking = await api.run(monitor);
    expect(breaking).toMatchObject({ sentence: 'Checked 4 links, found 2 broken.', added: 2, fixed: 0 });
    const [prices] = await api.findings(monitor);
    expect(prices).toMatchObject({
      url: `${site.origin}/prices`,
      verdict: 'broken',
      reason: 'not-found',
      method: 'GET',
      redirects: [],
      pageCount: 2,
      firstSeen: breaking.finishedAt,
      lastWorked: monitor.firstRun.finishedAt,
      foundOn: [
        {
          page: site.url,
          text: 'to /prices',
          kind: 'link',
          firstSeen: breaking.finishedAt,
          lastWorked: monitor.firstRun.finishedAt,
        },
        { page: `${site.origin}/about` },
      ],
    });
    expect(await api.list('incidents')).toMatchObject([{ monitorId: monitor.id, state: 'open', cause: 'broken-links' }]);

    const unchanged = await api.run(monitor);
    expect((await api.findings(monitor))[0]).toMatchObject({ firstSeen: breaking.finishedAt, lastChecked: unchanged.finishedAt });

    Object.assign(site.routes, { '/prices': page(), '/cider': page() });
    const mending = await api.run(monitor);
    expect(mending).toMatchObject({ added: 0, fixed: 2 });
    expect(await api.findings(monitor)).toEqual([]);
    expect(await api.findings(monitor, `run=${mending.id}&change=fixed`)).toMatchObject([
      { closedAs: 'works' },
      { closedAs: 'works' },
    ]);
    expect(await api.list('incidents')).toMatchObject([{ state: 'resolved' }]);

    await api.delivered();
    expect(hook.events()).toEqual(['monitor.summary', 'incident.opened', 'incident.resolved']);
    expect(smtp.mails.map(({ headers }) => headers.subject)).toEqual([
      'Orchard: no broken links',
      'Orchard: 2 broken links',
      'Orchard: resolved',
    ]);
    expect(smtp.mails[1].to).toEqual(['owner@example.com']);
    for (const text of [`${site.origin}/prices`, `${site.origin}/cider`, '404', `${url}/monitors/${monitor.id}`])
      expect(smtp.mails[1].text).toContain(text);
    expect(hook.posts[2].body.recovered.sort()).toEqual([`${site.origin}/cider`, `${site.origin}/prices`]);

    const { headers, raw, body } = hook.posts[1];
    const key = Buffer.from(webhook.secret.replace('whsec_', ''), 'base64');
    const signature = createHmac('sha256', key).update(`${body.id}.${headers['webhook-timestamp']}.${raw}`).digest('base64');
    expect(headers).toMatchObject({ 'webhook-id': body.id, 'webhook-signature': `v1,${signature}` });
    expect(Math.abs(headers['webhook-timestamp'] - Date.now() / 1000)).toBeLessThan(300);
    expect((await api.get('openapi.json')).paths['/api/v1/monitors'].post.requestBody).toBeDefined();
  });
});
