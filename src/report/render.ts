import type { Format } from '../model/formats.ts';
import type { Report } from '../model/report.ts';
import type { View } from './view.ts';

export type Renderer = (report: Report, view: View) => Iterable<string>;

/** A format's file is loaded only when it is asked for. The build bundles every file that this pattern matches. */
export async function rendererOf(format: Format): Promise<Renderer> {
  const { render }: { render: Renderer } = await import(`./${format}.format.ts`);
  return render;
}

const CHUNK_LENGTH = 64 * 1024;

/** Joins small pieces, since each write costs a system call. */
export function* inChunks(pieces: Iterable<string>): Iterable<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  if (chunk) yield chunk;
}
