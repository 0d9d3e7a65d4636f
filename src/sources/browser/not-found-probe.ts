// Finds soft 404s by comparing a page with what the browser shows at a made-up URL. One visit for each folder.
import type { Page } from '../../engine/extract/html.ts';
import { withoutFragment } from '../../engine/extract/resolve.ts';
import { comparedWordsOf, isSamePage } from '../../engine/verdict/soft-404.ts';
import { originOf, pathOf } from '../../util/url-parts.ts';
import { pageOf, routeOf } from './rendered-facts.ts';
import type { BrowserRun, PageTask } from './task.ts';
import { visit } from './visit.ts';

function folderOf(url: string): string {
  const route = routeOf(url).split('?')[0];
  const path = route ? withoutFragment(url) + route : originOf(url) + pathOf(url);
  return path.replace(route ? /[^/]*\/?$/ : /(?<=[^/]\/)[^/]+\/?$/, '');
}

export class NotFoundProbe {
  readonly #run: BrowserRun;
  readonly #byFolder = new Map<string, Promise<{ url: string; words: Set<string> } | undefined>>();

  constructor(run: BrowserRun) {
    this.#run = run;
  }

  /** Whether a made-up URL in the same folder shows the same as `page`. Undefined if that cannot be told. */
  async matches(task: PageTask, page: Page): Promise<boolean | undefined> {
    const folder = folderOf(task.url);
    if (!this.#byFolder.has(folder)) this.#byFolder.set(folder, this.#visitMadeUpUrl(task, folder));
    const neighbour = await this.#byFolder.get(folder);
    // The site redirects unknown URLs to this page, so the comparison proves nothing.
    if (!neighbour || neighbour.url === task.url) return undefined;
    const same = isSamePage(page, task.url, neighbour.words);
    this.#run.context.trace?.(task.job.url, `In the browser, a made-up address shows ${same ? 'the same' : 'something else'}.`);
    return same;
  }

  async #visitMadeUpUrl(task: PageTask, folder: string): Promise<{ url: string; words: Set<string> } | undefined> {
    const url = `${folder}linkproof-${Math.random().toString(36).slice(2, 12)}`;
    if (await task.job.skipReason(url)) return undefined;
    const job = { ...task.job, needs: () => task.job.needs(task.url) && ('anchors' as const) };
    const { doms, incomplete } = await visit(this.#run, { ...task, job, url, answer: undefined });
    const [dom] = doms;
    return dom && !incomplete ? { url: dom.url, words: comparedWordsOf(pageOf(dom.visibleHtml), dom.url) } : undefined;
  }
}
