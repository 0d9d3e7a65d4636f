import * as z from 'zod/mini';
import type { Place, Report, ReportLink } from '../model/report.ts';
import { VERDICTS } from '../model/vocabulary.ts';
import { isRecord, readText } from '../util/read-text.ts';
import { UsageError } from '../util/usage-error.ts';

export type BaselinePlace = Pick<Place, 'page' | 'missingFragment' | 'since'> & Partial<Pick<Place, 'line' | 'column'>>;

/** The part of a report that a comparison reads. */
export interface Baseline extends Pick<Report, 'site' | 'startedAt' | 'carried' | 'expected'> {
  links: (Pick<ReportLink, 'url' | 'verdict'> &
    Partial<Pick<ReportLink, 'finalUrl' | 'read' | 'count'>> & {
      notes: readonly string[];
      foundOn?: BaselinePlace[] | undefined;
    })[];
}

/** Just below the longest string that Node can hold. */
const MOST_MEGABYTES = 500;

// Unknown fields are ignored, so that a later version may add its own.
const place = z.object({
  page: z.string(),
  line: z.optional(z.number()),
  column: z.optional(z.number()),
  missingFragment: z.optional(z.string()),
  since: z.optional(z.string()),
});
const link = z.object({
  url: z.string(),
  verdict: z.enum(VERDICTS),
  notes: z.array(z.string()),
  finalUrl: z.optional(z.string()),
  read: z.optional(z.boolean()),
  count: z.optional(z.number()),
  foundOn: z.optional(z.array(place)),
});
const baseline = z.object({
  version: z.literal(1),
  site: z.array(z.string()),
  startedAt: z.string(),
  links: z.array(link),
  carried: z.optional(
    z.array(z.object({ url: z.string(), page: z.string(), since: z.string(), rendered: z.optional(z.boolean()) })),
  ),
  expected: z.optional(z.object({ pages: z.number(), references: z.number() })),
});

/** Reads an earlier JSON report. Throws a UsageError for any other file. */
export async function readBaseline(path: string): Promise<Baseline> {
  const text = await readText(path, 'the baseline', MOST_MEGABYTES);
  const refuse = (why: string): never => {
    throw new UsageError(`The baseline ${path} ${why}. Write one with -f json -o FILE.`);
  };
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    refuse(text.trim() ? 'is not JSON, or is cut short' : 'is empty');
  }
  if (isRecord(data) && typeof data.version === 'number' && data.version > 1) refuse('was written by a later Linkproof');
  const result = baseline.safeParse(data);
  if (result.success) return result.data as Baseline;
  return refuse(`is not a Linkproof report: "${result.error.issues[0]?.path.join('.') || 'version'}" is missing or wrong`);
}
