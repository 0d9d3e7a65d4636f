// Counts the requests that 200 monitors cause for the 1,000 links that they all cite: in their first runs, and in a round of the link watch.
//   node bench/server/verifier.mjs [postgres://… of an empty database, which two servers then share]
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { MACHINE, newInstallation } from './installation.mjs';

const [MONITORS, LINKS, HOSTS, LATENCY_MS] = [200, 1000, 50, 50];
const DAY = 86_400_000;
const TARGET = { requests: LINKS * 1.05, atOnce: 4 };

const database = process.argv[2];
const { start, call, waitFor, ended, query, remove } = newInstallation(database);
const range = (count, item) => Array.from({ length: count }, (_, at) => item(at));
const PROSE = '<p>The orchard keeps forty kinds of apple, and its press runs until the first hard frost.</p>'.repeat(40);
const answer = (response, body) => response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>Orchard</title>${body}`);

async function listen(handle) {
  const server = http.createServer(handle).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

let seen = { requests: 0, atOnce: 0 };
const hosts = await Promise.all(
  range(HOSTS, () => {
    let active = 0;
    return listen(async (_request, response) => {
      seen.requests++;
      seen.atOnce = Math.max(seen.atOnce, ++active);
      await sleep(LATENCY_MS);
      active--;
      answer(response, PROSE);
    });
  }),
);
const links = range(LINKS, (at) => `<a href="${hosts[at % HOSTS]}/${at}">Source ${at}</a>`).join('\n');
const sites = await Promise.all(range(MONITORS, () => listen((_request, response) => answer(response, links))));

await Promise.all(range(database ? 2 : 1, () => start('serve')));

async function measure(what, work) {
  seen = { requests: 0, atOnce: 0 };
  const began = performance.now();
  await work();
  console.log(`| ${what} | ${seen.requests} | ${seen.atOnce} | ${Math.round((performance.now() - began) / 1000)} |`);
  if (seen.requests < LINKS || seen.requests > TARGET.requests || seen.atOnce > TARGET.atOnce) process.exitCode = 1;
}

try {
  console.log(
    `${database ? 'PostgreSQL, two servers' : 'SQLite'}; ${MONITORS} monitors, ${LINKS} links, ${HOSTS} hosts; ${MACHINE}\n`,
  );
  console.log('| | Requests | Most at once to a host | Seconds |\n|---|--:|--:|--:|');
  const monitors = [];
  await measure('First runs', async () => {
    for (const url of sites) monitors.push(await call('monitors', { url, settings: { sitemap: false } }));
    for (const { activeRun, lastRun } of monitors) {
      const run = await ended((activeRun ?? lastRun).id);
      if (run.summary?.ok !== LINKS + 1) throw new Error(`A run did not find every link working: ${run.sentence}`);
    }
  });
  await measure('A round of the link watch', async () => {
    // A day goes by.
    await query(`update answers set "checkedAt" = "checkedAt" - ${DAY}; update watches set "dueAt" = 0, "fullAt" = 0`);
    for (const { id } of monitors) await waitFor(`monitors/${id}/watch`, ({ nextAt }) => Date.parse(nextAt) > 0);
  });
  console.log(process.exitCode ? '\nOver the target.' : '\nWithin the target.');
} finally {
  await remove();
}
