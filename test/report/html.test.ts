import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { expect, onTestFinished, test } from 'vitest';
import { sharedBrowser } from '../support/chromium.ts';
import { scratchFolder } from '../support/command.ts';
import { link, mixed, quoting, read, render, report } from './samples.ts';

async function open(input, options = {}) {
  const page = await (await sharedBrowser()).newPage(options);
  onTestFinished(() => page.close());
  const events = [];
  page.on('request', (request) => request.isNavigationRequest() || events.push(request.url()));
  page.on('pageerror', (error) => events.push(error.message));
  page.on('console', (message) => events.push(message.text()));
  await page.goto(pathToFileURL(join(scratchFolder({ 'r.html': await render('html', input) }), 'r.html')).href);
  return { page, events, targets: () => page.locator('tbody .target').allTextContents() };
}

test('filters by result, text, reason and site, with no request and no error', async () => {
  const { page, events, targets } = await open(mixed());
  expect(await targets()).toHaveLength(7);
  await page.getByRole('button', { name: 'Missing fragments' }).click();
  expect(await targets()).toEqual(['https://example.com/about#taem']);
  await page.getByRole('button', { name: 'All' }).click();
  await page.getByLabel('Filter').fill('PRICNG about');
  expect(await targets()).toEqual(['https://example.com/pricng']);
  await page.getByLabel('Filter').fill('');
  await page.getByLabel('Scope').selectOption('external');
  expect(await targets()).toHaveLength(3);
  await page.getByLabel('Reason').selectOption('timeout');
  expect(await targets()).toEqual(['https://slow.test/']);
  expect(events).toEqual([]);
});

test('sorts by a column, both ways', async () => {
  const { page, targets } = await open(mixed());
  const sorted = (await targets()).sort();
  await page.getByRole('button', { name: 'Link' }).click();
  expect(await targets()).toEqual(sorted);
  await page.getByRole('button', { name: 'Link' }).click();
  expect(await targets()).toEqual(sorted.reverse());
  await page.getByRole('button', { name: 'Status' }).click();
  expect((await targets()).slice(0, 2)).toEqual(['https://example.com/pricng', 'https://walled.test/']);
});

test('a dead folder comes after the lone faults, and all of it can be reached', async () => {
  const dead = Array.from({ length: 450 }, (_, n) => link(`/matrix/${n}`, 'not-found', ['/']));
  const { page, targets } = await open(report([...dead, link('/lone', 'not-found', ['/']), read('/')]));
  expect((await targets())[0]).toBe('https://example.com/lone');
  await page.getByRole('button', { name: 'Show them' }).click();
  await page.getByRole('button', { name: 'Show more' }).click();
  expect(await targets()).toHaveLength(450);
});

test('text from pages stays text', async () => {
  const text = '"><img src=x></script><a href="javascript:1">';
  const { page, events } = await open(quoting(text));
  expect(await page.locator('img, a:not([href^="http"])').count()).toBe(0);
  expect(await page.locator('.warning').textContent()).toBe(text);
  expect(events).toEqual([]);
});

test('can be read without scripts, and a skipped link cannot be clicked', async () => {
  const { page, targets } = await open(mixed(), { javaScriptEnabled: false });
  expect(await targets()).toContain('https://example.com/logout');
  expect(await page.locator('a[href$="/logout"]').count()).toBe(0);
});

test.each([
  ['light', 1200],
  ['dark', 360],
])('is accessible and does not scroll sideways, %s at %i pixels', async (colorScheme, width) => {
  const { page } = await open(mixed(), { colorScheme, viewport: { width, height: 800 } });
  await page.evaluate(axe.source);
  expect((await page.evaluate('axe.run()')).violations.map(({ id }) => id)).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
});
