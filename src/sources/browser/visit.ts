// Opens one URL in the pool, and clears up after it whatever the page did.
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext } from 'playwright-core';
import type { Chromium } from './chromium.ts';
import { COUNT_TIMERS } from './in-page.ts';
import type { Errand, Sight, Stage } from './sight.ts';
import { Tab } from './tab.ts';
import { Traffic } from './traffic.ts';
import { CRASHED, Watch } from './watch.ts';

const VIEWPORT = { width: 1280, height: 1024 };
const CLOSING_MS = 5000;

const failed = (url: string, failure: string): Sight => ({ url, redirects: [], views: [], resources: new Map(), failure });

function newProfile({ settings, engine }: Stage, { purpose }: Errand, { browser }: Chromium): Promise<BrowserContext> {
  const chosen = settings.userAgent !== undefined || settings.header?.some((line) => /^user-agent:/i.test(line));
  return browser.newContext({
    viewport: VIEWPORT,
    acceptDownloads: false,
    // A service worker would fetch the whole application again for every page.
    serviceWorkers: purpose === 'render' ? 'block' : 'allow',
    // For a second opinion, Chromium goes by its own name.
    userAgent: purpose === 'render' || chosen ? engine.identity.userAgent : undefined,
  });
}

async function look(stage: Stage, errand: Errand, chromium: Chromium, profile: BrowserContext, watch: Watch): Promise<Sight> {
  const page = await profile.newPage();
  page.on('crash', () => watch.fail(CRASHED)).on('close', () => watch.fail('The page closed its own window.'));
  profile.on('page', (popup) => popup.close().catch(() => {}));
  if (errand.purpose === 'render') await page.addInitScript(COUNT_TIMERS);
  const session = await profile.newCDPSession(page);
  const frameId = (await session.send('Page.getFrameTree')).frameTree.frame.id;
  const traffic = new Traffic(stage, errand, chromium, frameId);
  watch.traffic = traffic;
  chromium.onRequest = (paused) => traffic.take(paused).catch(() => chromium.refuse(paused));
  await new Tab(session, frameId, traffic, watch).open(errand, stage.engine.maxPageBytes);
  return traffic.sight;
}

async function visitIn(stage: Stage, errand: Errand, chromium: Chromium): Promise<Sight> {
  const watch = new Watch(stage.engine, chromium);
  const profile = newProfile(stage, errand, chromium);
  const looking = profile.then((opened) => look(stage, errand, chromium, opened, watch)).catch(() => CRASHED);
  const result = await Promise.race([looking, watch.failure]);
  watch.stop();
  if (watch.traffic) watch.traffic.ended = true;
  chromium.cutOff();
  const closing = profile
    .then((opened) => opened.close())
    .then(
      () => true,
      () => false,
    );
  // What a page that was given up leaves behind must not count against the next.
  const closed = await Promise.race([closing, sleep(CLOSING_MS, false, { ref: false })]);
  if (!closed || typeof result === 'string') await chromium.close();
  return typeof result === 'string' ? failed(errand.url, result) : result;
}

/** Rejects only if Chromium cannot be started. */
export async function visit(stage: Stage, errand: Errand): Promise<Sight> {
  const { network, trace } = stage.engine;
  const seen = await stage.pool.use(
    () => !network.stopped,
    (chromium) => visitIn(stage, errand, chromium),
  );
  const sight = seen ?? failed(errand.url, 'The run was stopped first.');
  const trouble = sight.failure ?? sight.shortfall;
  if (trouble) trace?.(errand.job.url, `The browser may not have seen all of it. ${trouble}`);
  return sight;
}
