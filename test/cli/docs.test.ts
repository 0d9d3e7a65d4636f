import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CONFINED, ONLY_WHEN_NAMED, settingsOfConfig } from '../../src/cli/config/config.ts';
import { FORMATS } from '../../src/model/formats.ts';
import { linkproof } from '../support/command.ts';

const page = (name) => readFileSync(new URL(`../../docs/reference/${name}.md`, import.meta.url), 'utf8');
const blocksOf = (text, language) =>
  [...text.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map((match) => match[1]);

test('docs/reference/cli.md shows --help as it is (vitest -u rewrites it)', async () => {
  const { stdout } = await linkproof(['check', '--help']);
  expect(stdout).toContain('--max-pages');
  await expect(page('cli').replace(/(?<=```text\n)Usage: .*?(?=```)/s, () => stdout)).toMatchFileSnapshot(
    '../../docs/reference/cli.md',
  );
  expect(page('cli')).toContain('```text\nUsage: ');
});

test('docs/reference/reports.md lists every format', () => {
  for (const format of FORMATS) expect(page('reports')).toContain(`| \`${format}\` `);
});

test('the examples of docs/reference/config.md are valid, and it names every setting that needs trust', () => {
  const examples = blocksOf(page('config'), 'json');
  expect(examples.length).toBeGreaterThan(1);
  for (const example of examples) settingsOfConfig(JSON.parse(example), 'c.json', { PREVIEW_TOKEN: 'a', API_TOKEN: 'b' });
  for (const name of [...ONLY_WHEN_NAMED, ...CONFINED]) expect(page('config')).toContain(`\`${name}\``);
});
