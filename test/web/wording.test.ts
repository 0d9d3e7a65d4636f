import fc from 'fast-check';
import { expect, test } from 'vitest';
import { notChecked } from '../../src/engine/crawl/not-checked.ts';
import { planOf } from '../../src/engine/crawl/plan.ts';
import { startProblem } from '../../src/engine/crawl/problems.ts';
import { DEFAULT_VERDICTS, GAPS, REASONS } from '../../src/model/vocabulary.ts';
import { inFormWords } from '../../web/links/wording.ts';
import { plotted } from '../../web/monitors/plotted.ts';
import { isFollowable, relativeTime } from '../../web/ui/format.ts';

test("the engine's advice names the form's fields, and no flag but the operator's own", () => {
  // Only a check of local files can end outside its root.
  const links = REASONS.filter((reason) => reason !== 'outside-root').map((reason) => ({
    reason,
    verdict: DEFAULT_VERDICTS[reason],
  }));
  const gaps = Object.fromEntries(GAPS.map((gap) => [gap, ['https://example.com/']]));
  const remedies = [{}, { level: 'quick' }, { depth: 1 }].flatMap((settings) =>
    notChecked(links, { plan: planOf(settings), addresses: new Set(['10.0.0.0/8']), overflow: 0, gaps }).map(
      ({ remedy }) => remedy,
    ),
  );
  const problems = links.flatMap((link) => startProblem({ ...link, evidence: 'It failed.' }, false, '10.0.0.0/8')?.message ?? []);
  const flags = (texts) => new Set(texts.join(' ').match(/(?<= )--?[a-zA-Z][\w-]*/g));
  expect(flags([...remedies, ...problems]).size).toBeGreaterThan(10);
  expect(flags([...remedies, ...problems].map(inFormWords))).toEqual(new Set(['--allow-network']));
});

test('whatever may become a link is a web address to a browser', () => {
  const pieces = fc.constantFrom(
    'javascript:',
    'data:',
    'http:',
    'HTTPS://',
    'http://',
    '//',
    '\t',
    '\n',
    ' ',
    '\0',
    'a.example',
    '/',
  );
  const texts = fc.array(fc.oneof(pieces, pieces, fc.string()), { maxLength: 5 }).map((parts) => parts.join(''));
  const followable = fc.sample(texts, { seed: 7, numRuns: 5000 }).filter(isFollowable);
  expect(new Set(followable.map((text) => new URL(text, 'file:///').protocol))).toEqual(new Set(['http:', 'https:']));
});

test('a run that could not see the site is not charted as one without broken links', () => {
  expect([100, null].map((health) => plotted({ broken: 0, health }, 'broken'))).toEqual([0, null]);
});

test('times are told in the unit that fits', () => {
  const told = (seconds) => relativeTime(new Date(seconds * 1000).toISOString(), 0);
  expect([5, -50, -3590, 7200, -3 * 86_400].map(told)).toEqual([
    'just now',
    '1 minute ago',
    '1 hour ago',
    'in 2 hours',
    '3 days ago',
  ]);
});
