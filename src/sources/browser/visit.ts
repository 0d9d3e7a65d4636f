// Opens one URL in the pool, and clears up after it whatever the page did.
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext } from 'playwright-core';
import type { Chromium } from './chromium.ts';
import { COUNT_TIMERS } from './in-page.ts';
import { Interceptor } from './interceptor.ts';
import type { PageSnapshot } from './snapshot.ts';
import { Tab } from './tab.ts';
import type { BrowserRun, PageTask } from './task.ts';
import { CRASHED, Watchdog } from './watchdog.ts';

const VIEWPORT = { width: 1280, height: 1024 };
const CLOSING_MS = 5000;

const failed = (url: string, failure: string): PageSnapshot => ({ url, redirects: [], doms: [], resources: new Map(), failure });

function newProfile({ settings, context }: BrowserRun, { purpose }: PageTask, { browser }: Chromium): Promise<BrowserContext> {
  const chosen = settings.userAgent !== undefined || settings.header?.some((line) => /^user-agent:/i.test(line));
  return browser.newContext({
    viewport: VIEWPORT,
    acceptDownloads: false,
    // A service worker would fetch the whole application again for every page.
    serviceWorkers: purpose === 'render' ? 'block' : 'allow',
    // For a second opinion, Chromium keeps its own user agent.
    userAgent: purpose === 'render' || chosen ? context.identity.userAgent : undefined,
  });
}

async function openPage(
  run: BrowserRun,
  task: PageTask,
  chromium: Chromium,
  profile: BrowserContext,
  watchdog: Watchdog,
): Promise<PageSnapshot> {
  const page = await profile.newPage();
  page.on('crash', () => watchdog.fail(CRASHED)).on('close', () => watchdog.fail('The page closed its own window.'));
  profile.on('page', (popup) => popup.close().catch(() => {}));
  if (task.purpose === 'render') await page.addInitScript(COUNT_TIMERS);
  const session = await profile.newCDPSession(page);
  const frameId = (await session.send('Page.getFrameTree')).frameTree.frame.id;
  const interceptor = new Interceptor(run, task, chromium, frameId);
  watchdog.interceptor = interceptor;
  chromium.onRequest = (paused) => interceptor.handleRequest(paused).catch(() => chromium.refuse(paused));
  await new Tab(session, frameId, interceptor, watchdog).open(task, run.context.maxPageBytes);
  return interceptor.snapshot;
}

async function visitIn(run: BrowserRun, task: PageTask, chromium: Chromium): Promise<PageSnapshot> {
  const watchdog = new Watchdog(run.context, chromium);
  const profile = newProfile(run, task, chromium);
  const opening = profile.then((opened) => openPage(run, task, chromium, opened, watchdog)).catch(() => CRASHED);
  const result = await Promise.race([opening, watchdog.failure]);
  watchdog.stop();
  if (watchdog.interceptor) watchdog.interceptor.ended = true;
  chromium.disconnectPage();
  const closing = profile
    .then((opened) => opened.close())
    .then(
      () => true,
      () => false,
    );
  // Restart Chromium after a failed visit, so that leftover memory does not count against the next page.
  const closed = await Promise.race([closing, sleep(CLOSING_MS, false, { ref: false })]);
  if (!closed || typeof result === 'string') await chromium.close();
  return typeof result === 'string' ? failed(task.url, result) : result;
}

/** Rejects only if Chromium cannot be started. */
export async function visit(run: BrowserRun, task: PageTask): Promise<PageSnapshot> {
  const { network, trace } = run.context;
  const visited = await run.pool.use(
    () => !network.stopped,
    (chromium) => visitIn(run, task, chromium),
  );
  const snapshot = visited ?? failed(task.url, 'The run was stopped first.');
  const problem = snapshot.failure ?? snapshot.incomplete;
  if (problem) trace?.(task.job.url, `The browser may not have seen the whole page. ${problem}`);
  return snapshot;
}
