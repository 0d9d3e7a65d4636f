// What a browser shows at an address that cannot exist. Asked only in doubt, and once a folder.
import type { Page } from '../../engine/extract/html.ts';
import { withoutFragment } from '../../engine/extract/resolve.ts';
import { comparedWordsOf, isSamePage } from '../../engine/verdict/soft-404.ts';
import { originOf, pathOf } from '../../util/url-parts.ts';
import { pageOf, routeOf } from './rendered.ts';
import type { Errand, Stage } from './sight.ts';
import { visit } from './visit.ts';

function folderOf(url: string): string {
  const route = routeOf(url).split('?')[0];
  const path = route ? withoutFragment(url) + route : originOf(url) + pathOf(url);
  return path.replace(route ? /[^/]*\/?$/ : /(?<=[^/]\/)[^/]+\/?$/, '');
}

export class MadeUp {
  readonly #stage: Stage;
  readonly #byFolder = new Map<string, Promise<{ url: string; likeness: Set<string> } | undefined>>();

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** Whether a made-up neighbour shows the same as `page`. Undefined if that cannot be told. */
  async showsSame(errand: Errand, page: Page): Promise<boolean | undefined> {
    const folder = folderOf(errand.url);
    if (!this.#byFolder.has(folder)) this.#byFolder.set(folder, this.#ask(errand, folder));
    const neighbour = await this.#byFolder.get(folder);
    // A site that sends all it does not know to this very page has said nothing about the page itself.
    if (!neighbour || neighbour.url === errand.url) return undefined;
    const same = isSamePage(page, errand.url, neighbour.likeness);
    this.#stage.engine.trace?.(
      errand.job.url,
      `In the browser, a made-up address shows ${same ? 'the same' : 'something else'}.`,
    );
    return same;
  }

  async #ask(errand: Errand, folder: string): Promise<{ url: string; likeness: Set<string> } | undefined> {
    const url = `${folder}linkproof-${Math.random().toString(36).slice(2, 12)}`;
    if (await errand.job.skipReason(url)) return undefined;
    const job = { ...errand.job, needs: () => errand.job.needs(errand.url) && ('anchors' as const) };
    const { views, shortfall } = await visit(this.#stage, { ...errand, job, url, answer: undefined });
    const [view] = views;
    return view && !shortfall ? { url: view.url, likeness: comparedWordsOf(pageOf(view.shown), view.url) } : undefined;
  }
}
