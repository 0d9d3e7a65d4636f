// What a scan may cost. docs/reference/scans.md states these figures.
import type { CrawlTask } from '../links/tasks.ts';

const MEGABYTE = 1024 * 1024;

export function memberTask(url: string, allowNetwork: string[]): CrawlTask {
  return {
    url,
    settings: { level: 'page', maxLinks: 5000, maxRequests: 15_000, budget: '5m', allowNetwork },
    audience: 'scan',
    stream: 'all',
  };
}

/** An anonymous visitor chooses the page, and so every host that is requested. */
export function visitorTask(url: string): CrawlTask {
  return {
    url,
    settings: { level: 'page', maxLinks: 200, maxRequests: 400, budget: '60s', concurrency: 16, hostConcurrency: 4 },
    audience: 'visitor',
    stream: 'all',
    policy: { standardPorts: true, maxPageBytes: 2 * MEGABYTE },
  };
}
