// Times the list routes with 1,000 monitors and 100,000 findings stored, while a site of 10,000 pages is crawled.
//   node bench/server/lists.mjs [postgres://… of an empty database]
import { copyMonitor } from './copy.mjs';
import { MACHINE, newInstallation, stop, usageOf } from './installation.mjs';

const SMALL = { monitors: 999, findings: 50, runs: 20 };
const LARGE_FINDINGS = 100_000 - SMALL.monitors * SMALL.findings;
const ROUNDS = 40;
const TARGET = { milliseconds: 100, megabytes: 600 };

const database = process.argv[2];
const { start, startSites, call, ended, query, remove } = newInstallation(database);
const origin = await startSites();

async function run(monitor) {
  const latest = await ended((await call(`monitors/${monitor.id}/runs`, {})).id, 50);
  if (latest.state !== 'done') throw new Error(latest.sentence);
  return latest;
}

const addMonitor = (path, more) => call('monitors', { url: origin + path, settings: { rate: 1e6, sitemap: false }, ...more });

async function fill() {
  const server = await start('serve');
  const channel = await call('channels', { type: 'webhook', url: `${origin}/dead/1/` });
  const small = await addMonitor(`/dead/${SMALL.findings}/`, { channels: [channel.id] });
  for (let count = 0; count < SMALL.runs; count++) await run(small);
  const large = await addMonitor(`/dead/${LARGE_FINDINGS}/`);
  await run(large);
  console.log(`Peak memory while one run found and stored ${LARGE_FINDINGS} broken links: ${usageOf(server).megabytes} MB`);
  await stop(server);
  await copyMonitor(query, small.id, SMALL.monitors - 1);
  // PostgreSQL would do this by itself within a minute.
  if (database) await query('vacuum analyze');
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
  const server = await start('serve');
  const { monitors: count, findings } = await call('overview');
  const { times, runs } = await measure(await routesOf(monitors));
  const { megabytes } = usageOf(server);
  console.log(`${database ? 'PostgreSQL' : 'SQLite'}, ${count} monitors, ${findings.broken} findings; ${MACHINE}`);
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
  await remove();
}
