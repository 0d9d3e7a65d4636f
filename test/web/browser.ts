// Real Chromium in front of a real server. Every page is watched for script errors, policy violations and other hosts.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, onTestFinished } from 'vitest';
import { sharedBrowser } from '../support/chromium.ts';
import { PASSWORD, signedIn } from '../support/client.ts';
import { serve } from '../support/server.ts';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const WIDE = { width: 1280, height: 900 };
export const PHONE = { width: 360, height: 740 };
export const EMAIL = 'owner@example.com';

/** A page with cookies of its own. The test fails if it throws, breaks its policy or asks another host for anything. */
export async function newPage(server, cookie = undefined) {
  const browser = await sharedBrowser();
  const context = await browser.newContext({ baseURL: server.url, viewport: WIDE, reducedMotion: 'reduce' });
  context.setDefaultTimeout(45_000);
  const [name, value] = cookie?.split('=') ?? [];
  if (cookie) await context.addCookies([{ name, value, url: server.url }]);
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`A script opened a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on('request', (request) => request.url().startsWith(`${server.url}/`) || faults.push(`It asked for ${request.url()}`));
  page.on('console', (message) => {
    // A refusal by the API is an answer, and the screen's to show.
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource')) faults.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return Object.assign(page, {
    faults,
    button: (name) => page.getByRole('button', { name, exact: true }),
    link: (name) => page.getByRole('link', { name, exact: typeof name === 'string' }),
    field: (label) => page.getByLabel(label, { exact: true }),
    dialog: page.getByRole('dialog'),
    /** Presses a button of the open dialog, and waits for that dialog to go. */
    async confirm(name) {
      const button = page.dialog.getByRole('button', { name, exact: true });
      await button.click();
      await button.waitFor({ state: 'detached' });
    },
    /** The row of a link, by a part of its address. */
    row: (part) => page.locator('li.fold').filter({ has: page.locator('.fold-head .address', { hasText: part }) }),
    sees: (text) => page.getByText(text).first().waitFor(),
    /** Polls the texts of what matches, until the assertion that follows holds. */
    texts: (selector) => expect.poll(() => page.locator(selector).allTextContents(), { timeout: 45_000 }),
  });
}

/** A server with its administrator signed in. */
export async function openDashboard(options = {}) {
  const server = await serve(options);
  const { cookie } = await signedIn(server, 'setup', { token: server.setupToken, email: EMAIL, password: PASSWORD });
  return { server, api: server.api, page: await newPage(server, cookie) };
}

async function violations(page, options) {
  await page.evaluate(`window.axe || (() => { ${AXE} })()`);
  const found = await page.evaluate((given) => window.axe.run(given).then((result) => result.violations), options);
  return found
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Wide in daylight, and on a phone at night: axe finds nothing serious, and the page does not scroll sideways. */
export async function expectUsable(page) {
  await page.locator('main h1, main .empty').first().waitFor();
  await page.locator('.skeleton').first().waitFor({ state: 'detached' });
  for (const [size, colorScheme] of [
    [PHONE, 'dark'],
    [WIDE, 'light'],
  ]) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    const where = `${page.url()} at ${size.width} px`;
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    await expect.poll(overflow, { message: where, timeout: 10_000 }).toBeLessThanOrEqual(0);
    // Preloading would have axe fetch the stylesheets again, for rules about media that no screen has.
    expect(await violations(page, { preload: false, resultTypes: ['violations'] }), where).toEqual([]);
  }
}
