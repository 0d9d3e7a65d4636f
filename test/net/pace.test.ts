import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Pacer } from '../../src/engine/net/pace.ts';
import { retryAfterMs, Throttle } from '../../src/engine/net/throttle.ts';
import { ConcurrencyWindow } from '../../src/engine/net/window.ts';
import { CLI } from '../support/command.ts';
import { checkList, crawl, crawlLinks, inTurn, otherSite, silent } from '../support/run.ts';
import { linksTo, listen, page, reply, serveSite } from '../support/site.ts';

const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i));

describe('the window', () => {
  /** The sizes that it takes against a server that works on `slots` requests at once, and queues the rest. */
  function sizesAgainst(slotsAt, rounds = 40) {
    const window = new ConcurrencyWindow(32);
    return numbered(rounds, (turn) => {
      const { size, round } = window;
      for (let i = 0; i < Math.max(size, 4); i++) window.answered(round, 'GET', 100 * Math.max(1, size / slotsAt(turn)), true);
      return size;
    });
  }

  test('grows from 4 to 32 while answers stay quick', () => {
    const sizes = sizesAgainst(() => 100);
    expect([sizes[0], sizes[5], sizes.at(-1)]).toEqual([4, 32, 32]);
  });
  test('grows after one round trip when none of the added requests had to queue, and only then', () => {
    const sizeAfter = (...times) => {
      const window = new ConcurrencyWindow(32);
      for (const ms of [100, 100, 100, 100, ...times]) window.answered(window.round, 'GET', ms, true);
      return window.size;
    };
    expect([sizeAfter(100, 104, 100, 101), sizeAfter(100, 100, 100, 120), sizeAfter(10, 10, 100, 100)]).toEqual([12, 7, 7]);
  });
  test('stays near what a small server can take', () => expect(Math.max(...sizesAgainst(() => 4))).toBeLessThanOrEqual(8));
  test('does not take a queue for the usual time of a method that comes late', () => {
    const window = new ConcurrencyWindow(32);
    const sizes = numbered(30, (turn) => {
      const { size, round } = window;
      for (let i = 0; i < Math.max(size, 4); i++)
        window.answered(round, turn ? 'HEAD' : 'GET', 100 * Math.max(1, size / 4), true);
      return size;
    });
    expect(Math.max(...sizes)).toBeLessThanOrEqual(8);
    expect(sizes.at(-1)).toBeLessThan(7);
  });
  test('backs off when the server slows, and returns when it recovers', () => {
    const sizes = sizesAgainst((turn) => (turn >= 10 && turn < 20 ? 4 : 100));
    expect(sizes[19]).toBeLessThanOrEqual(8);
    expect(sizes.at(-1)).toBe(32);
  });
});

describe('the throttle', () => {
  test("reads both forms of Retry-After, a date by the server's own clock", () => {
    expect(retryAfterMs('7', undefined, 0)).toBe(7000);
    expect(retryAfterMs('Sun, 03 Jan 2027 10:00:05 GMT', 'Sun, 03 Jan 2027 10:00:00 GMT', 0)).toBe(5000);
    expect(retryAfterMs('Sun Jan  3 10:00:05 2027', undefined, Date.UTC(2027, 0, 3, 10))).toBe(5000);
    expect([retryAfterMs('soon', undefined, 0), retryAfterMs('-1', undefined, 0)]).toEqual([undefined, undefined]);
  });

  test('resumes at the rate that got through before', () => {
    const throttle = new Throttle();
    for (let i = 0; i < 20; i++) throttle.accepted(1000);
    throttle.refused(1000, 2000, false);
    expect([throttle.pausedUntil, throttle.gapMs(3000)]).toEqual([3000, 100]);
  });

  test('gives a host up only for three long waits, or 30 s with nothing through', () => {
    const patient = new Throttle();
    expect(numbered(3, () => [patient.refused(0, 3_600_000, false), patient.givenUp])).toEqual([
      [false, false],
      [false, false],
      [false, true],
    ]);
    const stuck = new Throttle();
    let now = 0;
    while (stuck.refused(now, undefined, false)) now = stuck.pausedUntil;
    expect(now).toBe(30_000);
  });
});

describe('the pacer', () => {
  afterEach(() => vi.useRealTimers());

  test('spaces requests evenly at --rate, over all hosts, the best ranked first', () => {
    vi.useFakeTimers();
    const pacer = new Pacer({ concurrency: 10, rate: 4, forHost: () => ({ own: false, concurrency: 4 }) });
    const starts = [];
    for (const rank of [9, 1, 3, 2])
      pacer.wait(pacer.queueOf(`h${rank}`), rank, () => starts.push([rank, Math.round(performance.now() / 50) * 50]));
    vi.advanceTimersByTime(2000);
    expect(starts).toEqual([
      [9, 0],
      [3, 250],
      [2, 500],
      [1, 750],
    ]);
  });

  test('keeps room for the site and for further hosts while many stay silent', () => {
    const pacer = new Pacer({ concurrency: 128, forHost: (host) => ({ own: host === 'own', concurrency: 4 }) });
    const hosts = [...numbered(50, (i) => `silent${i}`), 'quick', 'own'];
    for (const host of hosts) for (let i = 0; i < 4; i++) pacer.wait(pacer.queueOf(host), 0, () => {});
    expect([pacer.queueOf('quick').active, pacer.queueOf('own').active]).toEqual([1, 4]);
  });

  /** The order in which the hosts get the only slot, when one with many links came first and each answer takes 300 ms. */
  function turnsBeside(other, options = {}) {
    vi.useFakeTimers();
    const pacer = new Pacer({ concurrency: 1, forHost: (host) => ({ own: host === 'own', concurrency: 4 }), ...options });
    const starts = [];
    const wait = (host, rank) => pacer.wait(pacer.queueOf(host), rank, () => starts.push(host));
    for (let i = 0; i < 20; i++) wait('first', 1);
    wait(other, 2);
    for (let i = 0; i < 20; i++) {
      vi.advanceTimersByTime(300);
      pacer.release(pacer.queueOf(starts.at(-1)));
    }
    return starts;
  }

  test('lets a host use its connection for its other links, for two seconds', () => {
    expect(turnsBeside('second').indexOf('second')).toBe(7);
  });

  test('lets no host go ahead of the site, or of its rank under a limit on requests', () => {
    expect([turnsBeside('own')[1], turnsBeside('second', { keepsOrder: true })[1]]).toEqual(['own', 'second']);
  });
});

test('links to more hosts than there are slots take about one connection for each host', async () => {
  const sockets = new Set();
  const other = await serveSite({ '*': (request, response) => sockets.add(request.socket) && page()(request, response) });
  const { port } = new URL(other.url);
  const urls = numbered(240, (i) => `http://host-${i % 80}.localhost:${port}/${i}`);
  const report = await crawl(await serveSite({ '/': linksTo(...urls) }), { concurrency: 4, allowNetwork: ['127.0.0.1'] });
  expect(report.summary.ok).toBe(241);
  // The first hosts find free slots, and may take more.
  expect(sockets.size).toBeLessThan(86);
});

test('a throttled site is crawled to its end, and gets no request while it has asked for a pause', async () => {
  let pausedUntil = 0;
  let early = 0;
  let served = 0;
  const limited = (request, response) => {
    if (Date.now() < pausedUntil) early++;
    else if (++served === 5) pausedUntil = Date.now() + 1000;
    (Date.now() < pausedUntil ? reply(429, '', { 'retry-after': '1' }) : page())(request, response);
  };
  const report = await crawl(await serveSite({ '/': linksTo(...numbered(12, (i) => `/p${i}`)), '*': limited }), {
    sitemap: false,
    hostConcurrency: 1,
  });
  expect([report.summary.ok, early]).toEqual([13, 0]);
});

test('one URL that asks for a long wait does not cost the rest of the site', async () => {
  const site = await serveSite({
    '/': linksTo('/search', ...numbered(9, (i) => `/p${i}`)),
    '/search': inTurn(reply(429, '', { 'retry-after': '0' }), reply(429, '', { 'retry-after': '600' })),
    '*': page(),
  });
  const report = await crawl(site, { sitemap: false });
  expect([report.resultOf('/search'), report.summary.ok]).toEqual(['blocked rate-limited', 10]);
});

test('a page that is always down for maintenance is tried a few times, and slows nothing else', async () => {
  const site = await serveSite({
    '/': linksTo('/down', ...numbered(60, (i) => `/p${i}`)),
    '/down': reply(503, '', { 'retry-after': '1' }),
    '*': page(),
  });
  const report = await crawl(site, { sitemap: false });
  expect([report.resultOf('/down'), report.summary.ok, site.hits('/down').length]).toEqual(['blocked rate-limited', 61, 5]);
});

test('the links of a host that was given up are listed as not checked', async () => {
  const other = await otherSite({ '*': reply(429, '', { 'retry-after': '3600' }) });
  const report = await crawlLinks(numbered(20, (i) => other.url + i));
  expect([report.skipped('given-up').count + other.requests.length, report.summary.complete]).toEqual([20, false]);
});

test('another host gets at most four requests at once', async () => {
  let [busy, most] = [0, 0];
  const other = await otherSite({
    '*': (request, response) => {
      most = Math.max(most, ++busy);
      setTimeout(() => {
        busy--;
        page()(request, response);
      }, 30);
    },
  });
  await crawlLinks(numbered(40, (i) => other.url + i));
  expect(most).toBeLessThanOrEqual(4);
  expect(other.requests).toHaveLength(40);
});

test('once four URLs of a host have timed out twice, the rest are not waited for', async () => {
  const other = await otherSite({ '*': silent });
  const urls = numbered(40, (i) => other.url + i);
  const { links } = await checkList('http://own.test/', urls, { timeout: '200ms' });
  expect(links.filter(({ verdict }) => verdict === 'unverified')).toHaveLength(40);
  expect(other.requests.length).toBeLessThanOrEqual(16);
});

test('a thousand hosts fit in 256 file descriptors', async () => {
  const port = await listen(createServer({ keepAliveTimeout: 60_000 }, page()));
  const site = await serveSite({ '/': linksTo(...numbered(1000, (i) => `http://host-${i}.localhost:${port}/`)) });
  const args = [process.execPath, CLI, site.url, '-f', 'json', '--allow-network', '127.0.0.1'];
  const child = spawn('sh', ['-c', 'ulimit -n 256 && exec "$@"', 'sh', ...args], { env: { PATH: process.env.PATH } });
  const [chunks] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
  expect(JSON.parse(Buffer.concat(chunks)).summary).toMatchObject({ ok: 1001, requests: 1003 });
});
