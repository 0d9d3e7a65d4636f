import type { Source } from '../engine/probe/context.ts';
import type { Settings } from '../model/settings/schema.ts';

/** Runs `work` with the browser as a source, if the settings ask for one. It must come first in the list of sources. */
export async function withBrowser<Result>(settings: Settings, work: (sources: Source[]) => Promise<Result>): Promise<Result> {
  if (!settings.render && !settings.secondOpinion) return work([]);
  const browser = (await import('./browser/index.ts')).openBrowser(settings);
  try {
    return await work([browser.source]);
  } finally {
    await browser.close();
  }
}
