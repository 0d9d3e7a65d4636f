// Times the findings screens in Chromium, and the API's exports, for a small and a large monitor.
//   node bench/server/screens.mjs    with chromium on PATH, or its path in LINKPROOF_BROWSER
import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { median } from '../measure.mjs';
import { MACHINE, newInstallation } from './installation.mjs';

const SIZES = [50, 50_000];
const RUNS = 5;
const TARGET_MS = 1000;
/** The address under a monitor's, and what shows that its data has been drawn. */
const SCREENS = {
  Findings: ['', '.fold .address'],
  'Findings, searched': ['?search=/1/', '.fold .address'],
  'Findings, by page': ['?by=page', '.fold .aside'],
  'Crawled pages': ['/pages', 'tbody .address'],
};
const TODAY = new Date().toISOString().slice(0, 10);
const EXPORTS = {
  'API: findings.csv': '/findings.csv',
  'API: client report': `/client-report?from=${TODAY}&to=${TODAY}&timezone=UTC`,
};

const executablePath = process.env.LINKPROOF_BROWSER ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const args = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const { start, startSites, call, ended, remove } = newInstallation();

async function timed(work) {
  const times = [];
  while (times.length < RUNS) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return Math.round(median(times));
}

async function signIn(browser, { said }) {
  const [origin, setupLink] = said.match(/http:\S+/g);
  const page = await browser.newPage({ baseURL: origin });
  const data = { token: /[\w-]+$/.exec(setupLink)[0], email: 'owner@example.com', password: 'for the benchmark only' };
  const answer = await page.request.post('/api/v1/setup', { data });
  if (!answer.ok()) throw new Error(await answer.text());
  return page;
}

const browser = await chromium.launch({ executablePath, args });
try {
  const sites = await startSites();
  const page = await signIn(browser, await start('serve'));
  const ids = [];
  for (const size of SIZES) {
    const { id } = await call('monitors', {
      url: `${sites}/dead/${size}/`,
      paused: true,
      settings: { rate: 1e6, sitemap: false },
    });
    await ended((await call(`monitors/${id}/runs`, {})).id);
    ids.push(id);
  }
  const open = (id, [path, drawn]) => page.goto(`/monitors/${id}${path}`).then(() => page.locator(drawn).first().waitFor());
  const get = (id, path) => page.request.get(`/api/v1/monitors/${id}${path}`, { failOnStatusCode: true, timeout: 0 });

  console.log(`SQLite, medians of ${RUNS}; ${MACHINE}\n\n| | ${SIZES.join(' findings | ')} findings |\n|---|--:|--:|`);
  for (const [name, what] of Object.entries({ ...SCREENS, ...EXPORTS })) {
    const times = [];
    for (const id of ids) times.push(await timed(() => (name in SCREENS ? open : get)(id, what)));
    console.log(`| ${name} | ${times.join(' ms | ')} ms |`);
    if (name in SCREENS && Math.max(...times) > TARGET_MS) process.exitCode = 1;
  }
} finally {
  await browser.close();
  await remove();
}
