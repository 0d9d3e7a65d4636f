import { test } from 'vitest';
import { anchors, article, file, html, page as plainPage, reply, serveSite, siteOfSections } from '../support/site.ts';
import { expectUsable, openDashboard } from './browser.ts';

test('the screens say flapping, left out and cannot check, and a smaller site can be accepted', async () => {
  const site = await serveSite(siteOfSections());
  const { api, page } = await openDashboard();
  const monitor = await api.monitor(site.url);
  for (const works of [true, false, true, false, true]) {
    site.routes['/dead'] = works ? plainPage() : undefined;
    await api.run(monitor);
  }
  await page.goto(`/monitors/${monitor.id}`);
  await page
    .row('/dead')
    .getByRole('button', { name: /Flapping/ })
    .click();
  await page.sees('worked at the latest check');
  await expectUsable(page);

  site.routes['/dead'] = reply(200, html('Back soon'));
  await page.row('/dead').getByRole('button', { name: 'Recheck' }).click();
  await page.sees('The link could not be checked just now.');

  await api.patch(`monitors/${monitor.id}`, { settings: { rate: 1000, ignore: ['/dead'] } });
  await api.run(monitor);
  await page.goto(`/monitors/${monitor.id}/runs`);
  await page.link('1 left out').waitFor();
  await expectUsable(page);
  await page.link('1 left out').click();
  await page.sees('Showing what one run left out.');
  await page.row('/dead').getByText('Left out').waitFor();

  site.routes['/'] = reply(200, article('Home', anchors('/a')));
  await api.run(monitor);
  await page.goto(`/monitors/${monitor.id}`);
  await page.sees("6 of the site's 10 known pages");
  await expectUsable(page);
  await page.button('Accept the site as it is').click();
  await page.confirm('Accept');
  await page.sees('The site was accepted as it is now');
  await page.sees('All OK');

  site.routes['/app'] = reply(200, html('App', '<div id="root"></div><script src="/app.js"></script>'));
  site.routes['/app.js'] = file('text/javascript');
  await page.goto(`/scans/${(await api.post('scans', { url: `${site.origin}/app` })).id}`);
  await page.sees('Cannot check');
  await page.sees('No link to a page was seen');
});
