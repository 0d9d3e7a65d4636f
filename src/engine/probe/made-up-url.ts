// What a site answers for an address that cannot exist. Asked only in doubt, and once a folder.

import { originOf, pathOf } from '../../util/url-parts.ts';
import { decode } from '../extract/decode.ts';
import { Page } from '../extract/html.ts';
import { isSamePage, likenessOf, type Suspicion } from '../verdict/soft-404.ts';
import type { ProbeContext } from './context.ts';
import { follow } from './follow.ts';
import type { ProbeJob } from './job.ts';

interface Neighbour {
  works: boolean;
  url: string;
  likeness: Set<string>;
}

export class Neighbours {
  readonly #context: ProbeContext;
  readonly #byFolder = new Map<string, Promise<Neighbour | undefined>>();

  constructor(context: ProbeContext) {
    this.#context = context;
  }

  /** Whether a made-up neighbour of the job's URL gives the same page as it did, at `finalUrl`. */
  async confirm(job: ProbeJob, finalUrl: string, page: Page, suspicion: Suspicion): Promise<boolean> {
    const folder = originOf(job.url) + pathOf(job.url).replace(/[^/]+\/?$/, '');
    if (!this.#byFolder.has(folder)) this.#byFolder.set(folder, this.#ask(job, folder));
    const neighbour = await this.#byFolder.get(folder);
    // A site that sends all it does not know to this very page has said nothing about the page itself.
    const counts = neighbour && neighbour.url !== job.url && (neighbour.works || suspicion.anyStatus);
    const same = Boolean(counts && isSamePage(page, finalUrl, neighbour.likeness));
    this.#context.trace?.(job.url, `A made-up address beside it gives ${same ? 'the same page' : 'something else'}.`);
    return same;
  }

  async #ask(job: ProbeJob, folder: string): Promise<Neighbour | undefined> {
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
    return page && { works: !end.cause, url: end.url, likeness: likenessOf(page, end.url) };
  }
}
