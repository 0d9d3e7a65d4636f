import { expect, test } from 'vitest';
import { serve } from '../support/server.ts';
import { linksTo, page, serveSite } from '../support/site.ts';

test("a monitor's findings have suggestions too", async () => {
  const site = await serveSite({ '/': linksTo('/pricing', '/pricng'), '/pricing': page() });
  const { api } = await serve();
  const [finding] = await api.findings(await api.monitor(site.url));
  expect(finding.suggestions).toEqual([{ kind: 'nearest-page', url: `${site.url}pricing`, sure: false }]);
});
