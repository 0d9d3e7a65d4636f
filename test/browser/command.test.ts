import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linkproof, scratchFolder } from '../support/command.ts';
import { page, serveSite } from '../support/site.ts';
import { shell } from './support.ts';

test('a program that is no browser gets one line, and exit 3', async () => {
  const site = await serveSite({ '/': shell(`show('Hello')`) });
  for (const browser of ['/no/such/chrome', process.execPath]) {
    const { code, stderr } = await linkproof([site.url, '--render', '--browser', browser]);
    expect([code, stderr]).toEqual([3, expect.stringMatching(/^linkproof: .*--browser.*\n$/)]);
  }
});

test('a run without these flags loads nothing of the browser', async () => {
  const folder = scratchFolder({
    'register.mjs': `import fs from 'node:fs';
      const { readFileSync } = fs;
      fs.readFileSync = (path, ...rest) => {
        const read = readFileSync(path, ...rest);
        if (/playwright/.test(path) || read.includes('LINKPROOF_BROWSER')) throw new Error('the browser was loaded');
        return read;
      };`,
  });
  const site = await serveSite({ '/': page() });
  const run = (...flags) =>
    linkproof([site.url, ...flags], { env: { NODE_OPTIONS: `--import=${join(folder, 'register.mjs')}` } });
  expect((await run()).code).toBe(0);
  expect((await run('--render')).stderr).toContain('the browser was loaded');
});
