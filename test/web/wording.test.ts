import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plotted } from '../../web/monitors/plotted.ts';
import { isFollowable, relativeTime } from '../../web/ui/format.ts';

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
