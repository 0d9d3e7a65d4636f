// Confirms a soft 404 by requesting a URL that cannot exist, at most once for each folder.

import { originOf, pathOf } from '../../util/url-parts.ts';
import { decode } from '../extract/decode.ts';
import { Page } from '../extract/html.ts';
import { comparedWordsOf, isSamePage, type Suspicion } from '../verdict/soft-404.ts';
import type { ProbeContext } from './context.ts';
import { follow } from './follow.ts';
import type { ProbeJob } from './job.ts';

interface MadeUpPage {
  works: boolean;
  url: string;
  words: Set<string>;
}

export class MadeUpUrls {
  readonly #context: ProbeContext;
  readonly #byFolder = new Map<string, Promise<MadeUpPage | undefined>>();

  constructor(context: ProbeContext) {
    this.#context = context;
  }

  /** Whether a made-up URL in the job's folder gives the same page as the job did, at `finalUrl`. */
  async givesSamePage(job: ProbeJob, finalUrl: string, page: Page, suspicion: Suspicion): Promise<boolean> {
    const folder = originOf(job.url) + pathOf(job.url).replace(/[^/]+\/?$/, '');
    if (!this.#byFolder.has(folder)) this.#byFolder.set(folder, this.#ask(job, folder));
    const madeUpPage = await this.#byFolder.get(folder);
    // If the site redirects unknown URLs to this very page, the match is no evidence against the page.
    const counts = madeUpPage && madeUpPage.url !== job.url && (madeUpPage.works || suspicion.anyStatus);
    const same = Boolean(counts && isSamePage(page, finalUrl, madeUpPage.words));
    this.#context.trace?.(job.url, `A made-up address beside it gives ${same ? 'the same page' : 'something else'}.`);
    return same;
  }

  async #ask(job: ProbeJob, folder: string): Promise<MadeUpPage | undefined> {
    const url = `${folder}linkproof-${Math.random().toString(36).slice(2, 12)}`;
    if (await job.skipReason(url)) return undefined;
    const { trace } = this.#context;
    const context = { ...this.#context, trace: trace && ((_: string, line: string): void => trace(job.url, line)) };
    const madeUp: ProbeJob = {
      ...job,
      url,
      isStart: false,
      isGuess: true,
      needs: () => job.needs(job.url),
      share: () => undefined,
    };
    const end = await follow(context, madeUp, 'GET');
    const gone = end.cause?.reason === 'not-found' && end.answer;
    const page = gone ? new Page(decode(gone.body, gone.headers['content-type'], true)) : end.page;
    return page && { works: !end.cause, url: end.url, words: comparedWordsOf(page, end.url) };
  }
}
