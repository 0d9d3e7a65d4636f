import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { checkCommandIn } from './support.ts';

test("the project's own Markdown has no broken link and no missing fragment", async () => {
  const top = fileURLToPath(new URL('../..', import.meta.url));
  const pages = readdirSync(top).filter((name) => name.endsWith('.md'));
  const run = await checkCommandIn(top, [
    ...pages,
    'docs',
    '--offline',
    '--no-config',
    '--fail-on',
    'broken,missing-fragment,incomplete',
  ]);
  expect([...run.broken, ...run.fragments]).toEqual([]);
  expect(run.report.summary.pages).toBeGreaterThan(5);
  expect(run.code).toBe(0);
});
