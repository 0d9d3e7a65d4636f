// Times the list routes with 1,000 monitors and 100,000 findings stored, while a site of 10,000 pages is crawled.
//   node bench/server.mjs [postgres://… of an empty database]
import { execFileSync, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { copyMonitor } from './server/copy.mjs';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const SMALL = { monitors: 999, findings: 50, runs: 20 };
const LARGE_FINDINGS = 100_000 - SMALL.monitors * SMALL.findings;
const ROUNDS = 40;
const TARGET = { milliseconds: 100, megabytes: 600 };

const storage = { data: mkdtempSync(join(tmpdir(), 'linkproof-bench-')), database: process.argv[2] };
const env = { LINKPROOF_DATA: storage.data, LINKPROOF_DATABASE: storage.database, LINKPROOF_SECRET: 'for the benchmark only' };
const token = execFileSync(process.execPath, [CLI, 'token', 'create'], { env, encoding: 'utf8' }).trim();
const sites = fork(new URL('./server/sites.mjs', import.meta.url));
const origin = `http://127.0.0.1:${(await once(sites, 'message'))[0]}`;
let server;

async function start() {
  const args = ['serve', '--port', '0', '--allow-network', '127.0.0.1', '--log-level', 'error'];
  const child = spawn(process.execPath, [CLI, ...args], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  server = { child, url: String(await once(child.stdout, 'data')).match(/http:\S+/)[0] };
}

const stop = () => server?.child.kill() && once(server.child, 'exit');
const peakMegabytes = () =>
  Math.round(readFileSync(`/proc/${server.child.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1] / 1024);

async function call(path, body) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(`${server.url}/api/v1/${path}`, {
    method: body ? 'POST' : 'GET',
    headers,
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

async function run(monitor) {
  const { id } = await call(`monitors/${monitor.id}/runs`, {});
  for (;;) {
    const latest = await call(`runs/${id}`);
    if (latest.state === 'done') return latest;
    if (latest.finishedAt) throw new Error(latest.sentence);
    await sleep(50);
  }
}

const addMonitor = (path, more) => call('monitors', { url: origin + path, settings: { rate: 1e6, sitemap: false }, ...more });

async function fill() {
  await start();
  const channel = await call('channels', { type: 'webhook', url: `${origin}/dead/1/` });
  const small = await addMonitor(`/dead/${SMALL.findings}/`, { channels: [channel.id] });
  for (let count = 0; count < SMALL.runs; count++) await run(small);
  const large = await addMonitor(`/dead/${LARGE_FINDINGS}/`);
  await run(large);
  console.log(`Peak memory while one run found and stored ${LARGE_FINDINGS} broken links: ${peakMegabytes()} MB`);
  await stop();
  await copyMonitor(storage, small.id, SMALL.monitors - 1);
  return { small, large };
}

async function routesOf({ small, large }) {
  const findings = `monitors/${large.id}/findings`;
  return {
    overview: 'overview',
    monitors: 'monitors',
    incidents: 'incidents',
    deliveries: 'deliveries',
    runs: `monitors/${small.id}/runs`,
    'findings, small monitor': `monitors/${small.id}/findings`,
    'findings, large monitor': findings,
    '… next page': `${findings}?cursor=${(await call(`${findings}?limit=500`)).next}`,
    '… most widespread': `${findings}?sort=widespread&group=broken&kind=links`,
    '… by URL': `${findings}?sort=url`,
    '… search, few matches': `${findings}?search=/1999/`,
    '… empty group': `${findings}?group=blocked,unverified`,
    '… counts': `${findings}/counts`,
    '… by page': `${findings}/pages`,
    '… pages crawled': `monitors/${large.id}/pages`,
  };
}

/** One client asks for each route in turn, without a pause, through whole runs: the crawl and the storing of its result. */
async function measure(routes) {
  const crawled = await addMonitor('/large/0', { paused: true });
  const times = Object.fromEntries(Object.keys(routes).map((name) => [name, []]));
  const runs = [];
  while (times.overview.length < ROUNDS) {
    const before = runs.length;
    const running = run(crawled).then((done) => runs.push(done));
    while (runs.length === before) {
      for (const [name, path] of Object.entries(routes)) {
        const began = performance.now();
        await call(path);
        times[name].push(performance.now() - began);
      }
    }
    await running;
  }
  return { times, runs };
}

const percentile = (times, share) => Math.round(times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1]);

try {
  const monitors = await fill();
  await start();
  const { monitors: count, findings } = await call('overview');
  const { times, runs } = await measure(await routesOf(monitors));
  const megabytes = peakMegabytes();
  console.log(
    `${storage.database ? 'PostgreSQL' : 'SQLite'}, ${count} monitors, ${findings.broken} findings; ${cpus().length} cores, ${process.arch}, Node ${process.version}`,
  );
  console.log(`Crawled meanwhile: ${runs.map(({ summary }) => `${summary.pages} pages in ${summary.seconds} s`).join(', ')}\n`);
  console.log('| Route | Requests | Median, ms | 95th percentile, ms |\n|---|--:|--:|--:|');
  const rows = Object.entries({ ...times, all: Object.values(times).flat() });
  for (const [name, list] of rows)
    console.log(`| ${name} | ${list.length} | ${percentile(list, 0.5)} | ${percentile(list, 0.95)} |`);
  const missed = rows.filter(([, list]) => percentile(list, 0.95) > TARGET.milliseconds).map(([name]) => name);
  if (megabytes > TARGET.megabytes) missed.push('memory');
  console.log(
    `\nPeak memory: ${megabytes} MB. ${missed.length ? `Over the target: ${missed.join(', ')}.` : 'All within the targets.'}`,
  );
  process.exitCode = missed.length ? 1 : 0;
} finally {
  await stop();
  sites.kill();
  rmSync(storage.data, { recursive: true, force: true });
}
