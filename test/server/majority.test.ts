import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byMajority } from '../../src/server/records/regions/majority.ts';
import { activeWorkers, awaitedRegions } from '../../src/server/records/regions/presence.ts';
import { DAY, iso } from '../../src/server/store/time.ts';

const NOW = 100 * DAY;
const REASONS = {
  ok: 'ok',
  redirect: 'moved',
  broken: 'not-found',
  blocked: 'forbidden',
  unverified: 'timeout',
  skipped: 'over-limit',
};
const place = (page, line = 1) => ({ page, line, column: 1, kind: 'link', text: '' });

const answer = (region, verdict, at = NOW) => ({ region, verdict, reason: REASONS[verdict], status: null, checkedAt: iso(at) });
const sighting = (region, verdict, more = {}) => ({
  ...answer(region, verdict),
  link: { url: 'https://a.example/', verdict, reason: REASONS[verdict], notes: [], ...more },
});

function verdictOf(fresh, earlier = {}, { yields = true, age = DAY } = {}) {
  const answers = Object.entries(earlier).map(([region, verdict]) => answer(region, verdict, NOW - age));
  const sightings = Object.entries(fresh).map(([region, verdict]) => sighting(region, verdict));
  return byMajority(sightings, { answers, now: NOW, yields }).verdict;
}

test('a link is broken exactly when more regions find it broken than working, and never works while one finds it broken', () => {
  const verdicts = fc.array(fc.constantFrom(...Object.keys(REASONS)), { minLength: 1, maxLength: 9 });
  const holds = fc.property(verdicts, (all) => {
    const count = (...wanted) => all.filter((verdict) => wanted.includes(verdict)).length;
    const verdict = verdictOf({ ...all });
    expect(verdict === 'broken').toBe(count('broken') > count('ok', 'redirect'));
    expect(['ok', 'redirect'].includes(verdict)).toBe(count('broken') === 0 && count('ok', 'redirect') > 0);
    expect(verdict === 'skipped').toBe(count('skipped') === all.length);
  });
  fc.assert(holds, { seed: 7420, numRuns: 500 });
});

test('a region that cannot judge now counts with its last result, for two days', () => {
  const held = { eu: 'broken', us: 'broken', asia: 'ok' };
  expect(verdictOf({ asia: 'ok' }, held)).toBe('broken');
  expect(verdictOf({ asia: 'ok', eu: 'broken', us: 'unverified' }, held)).toBe('broken');
  expect(verdictOf({ eu: 'broken' }, { eu: 'broken', us: 'ok' })).toBe('unverified');
  expect(verdictOf({ asia: 'ok' }, held, { age: 2 * DAY })).toBe('ok');
  expect(verdictOf({ eu: 'blocked' }, held)).toBe('blocked');
});

test("one region's change of mind ends that in a run, but not in a recheck", () => {
  const held = { eu: 'broken', us: 'broken', asia: 'broken' };
  expect(verdictOf({ asia: 'ok' }, held)).toBe('ok');
  expect(verdictOf({ asia: 'ok' }, held, { yields: false })).toBe('broken');
});

test('a page that several regions read counts once, and one that a single region reached counts too', () => {
  const sightings = [
    sighting('eu', 'broken', { foundOn: [place('/a'), place('/a', 2)] }),
    sighting('us', 'broken', { foundOn: [place('/a', 7), place('/b')] }),
  ];
  expect(byMajority(sightings, { answers: [], now: NOW, yields: true })).toMatchObject({
    foundOn: [place('/a'), place('/a', 2), place('/b')],
    count: 3,
    pageCount: 2,
  });
});

test('a region without heartbeats is given up after half a minute, but not while no region has sent one', () => {
  const worker = (region, since, seenAt, more = {}) => ({
    region,
    capacity: 4,
    since: NOW - since,
    seenAt: NOW - seenAt,
    ...more,
  });
  const others = [worker('gone', DAY, 31_000), worker('restarting', DAY, 5000, { stopped: 1 })];
  const steady = [worker('default', DAY, 0, { capacity: 0 }), worker('eu', DAY, 1000), ...others];
  expect(awaitedRegions(steady, NOW)).toEqual(['eu', 'restarting']);
  expect(activeWorkers(steady, NOW)).toMatchObject([{ region: 'eu' }]);
  expect(awaitedRegions([worker('eu', 3000, 0), worker('us', DAY, 60_000)], NOW)).toEqual(['eu', 'us']);
});
