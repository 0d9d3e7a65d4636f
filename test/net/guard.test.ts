import { createServer } from 'node:http';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressGuard } from '../../src/engine/net/addresses.ts';
import { send } from '../../src/engine/net/send.ts';
import { check } from '../../src/index.ts';
import { serveNames } from '../support/name-server.ts';
import { crawl, crawlLinks, otherSite, PUBLIC } from '../support/run.ts';
import { linksTo, listen, page, redirect, reply, serveSite } from '../support/site.ts';

const octet = fc.nat(255);
const privateV4 = fc.oneof(
  fc.tuple(fc.constantFrom(0, 10, 127, 224, 240), octet, octet, octet),
  fc.tuple(fc.constant(172), fc.integer({ min: 16, max: 31 }), octet, octet),
  fc.tuple(fc.constant(100), fc.integer({ min: 64, max: 127 }), octet, octet),
  fc.tuple(fc.constantFrom([192, 168], [169, 254], [198, 18]), octet, octet).map((parts) => parts.flat()),
);
const spellings = ([a, b, c, d]) => {
  const number = ((a * 256 + b) * 256 + c) * 256 + d;
  const hex = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
  const written = [`${a}.${b}.${c}.${d}`, number, `0x${number.toString(16)}`, `0${a.toString(8)}.${b}.${c * 256 + d}`];
  const carried = [`::ffff:${hex}`, `::${hex}`, `64:ff9b::${hex}`, `2002:${hex}::1`, `::ffff:0:${hex}`].map((ip) => `[${ip}]`);
  return [...written, ...carried].map((host) => new URL(`http://${host}/`).hostname.replace(/[[\]]/g, ''));
};

// These two only ask the guard's function; nothing is connected to.
test('a private address is refused in every spelling', () => {
  const allows = addressGuard();
  fc.assert(
    fc.property(privateV4, (parts) => {
      expect(spellings(parts).filter(allows)).toEqual([]);
    }),
    { seed: 3, numRuns: 500 },
  );
  expect(['::1', '::', 'fe80::1', 'fd12::1', 'fec0::1', 'ff02::1', '2001::1', '64:ff9b:1::1', 'nonsense'].filter(allows)).toEqual(
    [],
  );
});

test('a public address passes in every spelling, and an allowed range opens only itself', () => {
  fc.assert(
    fc.property(fc.tuple(fc.integer({ min: 11, max: 99 }), octet, octet, octet), (parts) => {
      expect(spellings(parts).every(addressGuard())).toBe(true);
    }),
    { seed: 3, numRuns: 300 },
  );
  const allows = addressGuard(['10.1.0.0/16', 'fd00::5']);
  expect(['10.1.9.9', '::ffff:10.1.0.1', 'fd00::5', '10.2.0.1', 'fd00::6'].map(allows)).toEqual([true, true, true, false, false]);
});

test('a private server is reached neither directly, by name, by redirect nor by refresh', async () => {
  const inner = await serveSite({ '*': page() }, { host: '127.0.1.1' });
  const outer = await otherSite({ '/hop': redirect(inner.url), '/refresh': reply(200, '', { refresh: `0; url=${inner.url}r` }) });
  const names = await serveNames(() => ['127.0.1.1']);
  const urls = [
    inner.url,
    `http://[::ffff:7f00:101]:${inner.port}/`,
    `http://inner.test:${inner.port}/`,
    `${outer.url}hop`,
    `${outer.url}refresh`,
  ];
  const report = await crawlLinks(urls, {}, names);
  expect(urls.map(report.resultOf)).toEqual(urls.map(() => 'skipped private-address'));
  expect(report.skipped('private-address').remedy).toContain('--allow-network 127.0.1.1/32');
  expect(inner.requests).toEqual([]);
});

test('neither a second DNS answer nor a second address leads to a private server', async () => {
  const inner = await serveSite({ '*': page() }, { host: '127.0.1.1' });
  const names = await serveNames((name, nth) =>
    name === 'both.test' ? ['127.0.0.9', '127.0.1.1'] : [nth > 1 ? '127.0.1.1' : '127.0.0.9'],
  );
  const urls = ['both', 'later'].map((name) => `http://${name}.test:${inner.port}/`);
  expect(urls.map((await crawlLinks(urls, {}, names)).resultOf)).toEqual(['broken refused', 'broken refused']);
  expect(inner.requests).toEqual([]);
});

test('a trusted start opens its own port and no other, and the library trusts none', async () => {
  const neighbour = await serveSite({ '/': page() });
  const site = await serveSite({ '/': linksTo(neighbour.url) });
  expect((await crawl(site, { allowNetwork: [] }, { trustStart: true })).resultOf(neighbour.url)).toBe('skipped private-address');
  expect((await check(neighbour.url)).problem.message).toContain('--allow-network 127.0.0.1/32');
  expect(neighbour.requests).toEqual([]);
});

test('the ports that browsers refuse are refused', async () => {
  expect((await crawlLinks(['http://127.0.0.2:25/'])).resultOf('http://127.0.0.2:25/')).toBe('skipped unsafe-port');
});

test('send posts once through the same guard, and follows no redirect', async () => {
  const bodies = [];
  const port = await listen(
    createServer(async (request, response) => {
      bodies.push((await request.toArray()).join(''));
      reply(307, 'elsewhere', { location: '/next', 'content-type': 'text/plain' })(request, response);
    }),
  );
  const sending = { url: `http://127.0.0.1:${port}/`, method: 'POST', body: 'hello' };
  expect(await send(sending)).toMatchObject({ failure: 'private-address' });
  expect(await send({ ...sending, allowNetwork: [PUBLIC] })).toMatchObject({ status: 307, text: 'elsewhere' });
  expect(bodies).toEqual(['hello']);
});
