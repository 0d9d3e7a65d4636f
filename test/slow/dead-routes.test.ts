import { expect, test } from 'vitest';
import { linkproof } from '../support/command.ts';
import { file, reply, serveSite } from '../support/site.ts';

test('several routes that only a browser shows to be dead are no outage', async () => {
  const script = `document.body.innerHTML = location.pathname === '/'
    ? '<h1>Fruit</h1>' + [...Array(24).keys()].map((n) => '<a href="/old/' + n + '">Variety ' + n + '</a>').join(' ')
    : '<h1>Page not found</h1>';`;
  const site = await serveSite({
    '/app.js': file('text/javascript', script),
    '*': reply(200, '<!doctype html><title>Fruit</title><body><div id="root"></div><script src="/app.js"></script>'),
  });
  const { stdout } = await linkproof(['check', site.url, '-f', 'json', '--render']);
  expect(JSON.parse(stdout).summary).toMatchObject({ broken: 24, skipped: 0, complete: true });
});
