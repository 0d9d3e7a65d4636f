// Times the same runs with one worker and with two, on sites that are slow to answer, then what a large run costs, and a takeover.
//   node bench/workers.mjs postgres://… [rounds]     of an empty database

import { execFileSync, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { CLI } from './tools.mjs';

const [database, rounds = 1] = process.argv.slice(2);
const SITES = 16;
/** Each page links only to the next, so a crawl does little but wait. */
const PAGES = 10;
const LATENCY_MS = 1000;
const TARGET = 1.8;

if (!database) throw new Error('Give the postgres:// URL of an empty database.');
const env = { LINKPROOF_DATABASE: database, LINKPROOF_SECRET: 'for the benchmark only', LINKPROOF_ALLOW_NETWORK: '127.0.0.1' };
const token = execFileSync(process.execPath, [CLI, 'token', 'create'], { env, encoding: 'utf8' }).trim();
const children = [];

async function start(...args) {
  const child = spawn(process.execPath, [CLI, ...args, '--log-level', 'error'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  children.push(child);
  return Object.assign(child, { said: String(await once(child.stdout, 'data')) });
}

const stop = (child) => child.exitCode === null && !child.killed && child.kill() && once(child, 'exit');

const site = http.createServer(async ({ url }, response) => {
  const page = Number(url.split('/')[2]);
  await sleep(LATENCY_MS);
  const next = page + 1 < PAGES ? `<a href="${page + 1}">Next</a>` : '';
  response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>Orchard</title><h1>Page ${page}</h1>${next}`);
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const origin = (await start('serve', '--port', '0', '--max-runs', '0')).said.match(/http:\S+/)[0];

async function call(path, body) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(`${origin}/api/v1/${path}`, {
    method: body ? 'POST' : 'GET',
    headers,
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

async function until(check) {
  while (!(await check())) await sleep(200);
}

/** Linux only. The two fields count in hundredths of a second. */
function usageOf({ pid }) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
  return {
    seconds: (user + system) / 100,
    megabytes: readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1] / 1024,
  };
}

async function timeWith(count, monitors) {
  const workers = await Promise.all(Array.from({ length: count }, () => start('worker')));
  await until(async () => (await call('regions')).items[0]?.workers === count);
  const processorTime = () => workers.reduce((sum, worker) => sum + usageOf(worker).seconds, 0);
  const before = processorTime();
  const queued = await Promise.all(monitors.map(({ id }) => call(`monitors/${id}/runs`, {})));
  const runs = [];
  for (const { id } of queued) {
    await until(async () => (await call(`runs/${id}`)).finishedAt);
    runs.push(await call(`runs/${id}`));
  }
  if (runs.some(({ summary }) => summary?.pages !== PAGES)) throw new Error('A run did not read its whole site.');
  const times = (name) => runs.map((run) => Date.parse(run[name]));
  const seconds = (Math.max(...times('finishedAt')) - Math.min(...times('queuedAt'))) / 1000;
  const perRun = (processorTime() - before) / SITES;
  const peak = Math.max(...workers.map((worker) => usageOf(worker).megabytes));
  console.log(`| ${count} | ${seconds.toFixed(1)} | ${perRun.toFixed(2)} | ${Math.round(peak)} |`);
  await Promise.all(workers.map(stop));
  return seconds;
}

/** On 10,000 pages and as many images, with no rate limit. */
async function costLargeRun() {
  const sites = fork(new URL('./server/sites.mjs', import.meta.url));
  children.push(sites);
  const url = `http://127.0.0.1:${(await once(sites, 'message'))[0]}/large/0`;
  const [worker, connection] = [await start('worker'), new pg.Client(database)];
  await connection.connect();
  const bytes = async () => (await connection.query("select pg_total_relation_size('links') as size")).rows[0].size;
  const before = { ...usageOf(worker), bytes: await bytes() };
  const { activeRun } = await call('monitors', { url, settings: { rate: 1e6, sitemap: false } });
  await until(async () => (await call(`runs/${activeRun.id}`)).finishedAt);
  const { found } = (await call(`runs/${activeRun.id}`)).summary;
  const { seconds, megabytes } = usageOf(worker);
  const [milliseconds, stored] = [((seconds - before.seconds) * 1000) / found, ((await bytes()) - before.bytes) / found];
  console.log(
    `A run of ${found} URLs took ${milliseconds.toFixed(2)} ms of the worker's processor and ${Math.round(stored)} stored bytes for each, and ${Math.round(megabytes)} MB.`,
  );
  await Promise.all([connection.end(), stop(worker)]);
}

async function timeTakeover(monitor) {
  const doomed = await start('worker');
  const { id } = await call(`monitors/${monitor.id}/runs`, {});
  const startedAt = async () => Date.parse((await call(`runs/${id}`)).startedAt);
  await until(startedAt);
  await start('worker');
  doomed.kill('SIGKILL');
  const killedAt = Date.now();
  await until(async () => (await startedAt()) > killedAt);
  console.log(`A killed worker's run was taken up after ${(((await startedAt()) - killedAt) / 1000).toFixed(1)} s.`);
}

try {
  const urls = Array.from({ length: SITES }, (_, at) => `http://127.0.0.1:${site.address().port}/${at}/0`);
  const { items } = await call('monitors/import', { urls, paused: true, settings: { sitemap: false } });
  console.log(
    `${SITES} sites of ${PAGES} pages, ${LATENCY_MS} ms an answer; ${cpus().length} cores, ${process.arch}, Node ${process.version}\n`,
  );
  console.log("| Workers | Seconds | Workers' processor seconds a run | A worker's peak MB |\n|--:|--:|--:|--:|");
  const gains = [];
  for (let round = 0; round < rounds; round++) gains.push((await timeWith(1, items)) / (await timeWith(2, items)));
  console.log(
    `\nTwo workers are ${gains.map((gain) => gain.toFixed(2)).join(', ')} times as fast as one. The target is ${TARGET}.`,
  );
  await costLargeRun();
  await timeTakeover(items[0]);
  process.exitCode = Math.min(...gains) >= TARGET ? 0 : 1;
} finally {
  await Promise.all(children.map(stop));
  site.close();
}
