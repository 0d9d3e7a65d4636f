import type { Report } from '../model/report.ts';
import type { Format } from '../model/vocabulary.ts';

/** How a report is shown. */
export interface View {
  failOn: readonly string[];
  verbose?: boolean | undefined;
  quiet?: boolean | undefined;
  colour?: boolean | undefined;
  /** The column at which sentences wrap. Without it, they do not. */
  width?: number | undefined;
  /** The working folder's path within the repository, from whose root GitHub wants files named. */
  folder?: string | undefined;
}

export type Renderer = (report: Report, view: View) => Iterable<string>;

/** Each format loads only when it is asked for. */
export const RENDERERS: Record<Format, () => Promise<Renderer>> = {
  text: async () => (await import('./text.ts')).textReport,
  json: async () => (await import('./json.ts')).jsonReport,
  csv: async () => (await import('./csv-report.ts')).csvReport,
  html: async () => (await import('./html.ts')).htmlReport,
  markdown: async () => (await import('./markdown.ts')).markdownReport,
  junit: async () => (await import('./junit.ts')).junitReport,
  sarif: async () => (await import('./sarif.ts')).sarifReport,
  github: async () => (await import('./github.ts')).githubReport,
};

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
