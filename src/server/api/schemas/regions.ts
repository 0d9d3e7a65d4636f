import { z } from 'zod';
import { REASONS } from '../../../model/reasons.ts';
import { VERDICTS } from '../../../model/vocabulary.ts';
import { REGION_NAME, REGION_NAME_RULE } from '../../records/regions/names.ts';
import { time } from '../http/route.ts';

const MAX_REGIONS = 9;

export const regionsSchema = z
  .array(z.string().trim().toLowerCase().regex(REGION_NAME, REGION_NAME_RULE))
  .max(MAX_REGIONS, `takes at most ${MAX_REGIONS} regions`)
  .describe('Each runs the whole crawl. With none, any one process does');

export const regionSchema = z.object({
  name: z.string(),
  workers: z.number().describe('The processes that crawl from it now, servers included'),
  capacity: z.number().describe('How many crawls they can run at once'),
  lastSeen: time.nullable(),
  monitors: z.number().describe("The workspace's monitors that name it"),
});
export type Region = z.infer<typeof regionSchema>;

export const regionVerdictSchema = z.object({
  region: z.string(),
  verdict: z.enum(VERDICTS),
  reason: z.enum(REASONS),
  status: z.number().nullable(),
  evidence: z.string().optional(),
  checkedAt: time,
});
