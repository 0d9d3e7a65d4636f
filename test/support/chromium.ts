import { chromium } from 'playwright-core';
import { DISABLED_FEATURES } from '../../src/sources/browser/launch.ts';
import { sharedBrowserPath } from './programs.ts';
import { sharedInFile } from './shared.ts';

/** No background traffic, and no processes that a page does not need. */
const SWITCHES = [
  ...['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  ...['--disable-gpu', `--disable-features=${DISABLED_FEATURES.join()}`],
];

/** Chromium, for looking at the project's own pages. */
export const sharedBrowser = sharedInFile(
  () => chromium.launch({ executablePath: sharedBrowserPath(), args: SWITCHES }),
  (browser) => browser.close(),
);
