import { z } from 'zod';
import { MAX_URL_LENGTH } from '../../../model/limits.ts';
import { REASONS } from '../../../model/reasons.ts';
import { duration } from '../../../model/settings/values.ts';
import { KINDS, NOTES, VERDICTS } from '../../../model/vocabulary.ts';
import { MOST_QUESTIONS } from '../../../sources/verifier/question.ts';
import { time } from '../http/route.ts';

export const verificationRequestSchema = z.strictObject({
  urls: z.array(z.string().max(MAX_URL_LENGTH)).max(MOST_QUESTIONS),
  kind: z.enum(KINDS).default('link').describe('What the URLs are used as'),
  secondOpinion: z.boolean().default(false),
  wait: z._default(duration('50s'), '10s').describe('How long to wait for answers. Those that come later are left out'),
});

export const verificationSchema = z.object({
  url: z.string().describe('As it was given, with secrets masked'),
  verdict: z.enum(VERDICTS),
  reason: z.enum(REASONS),
  suspected: z.enum(REASONS).optional().describe('With `awaiting-confirmation`: the failure that was seen'),
  status: z.int().nullable(),
  evidence: z.string().optional(),
  method: z.enum(['GET', 'HEAD']).nullable(),
  redirects: z.array(z.object({ url: z.string(), status: z.int(), to: z.string() })).readonly(),
  finalUrl: z.string(),
  notes: z.array(z.enum(NOTES)).readonly(),
});

export const historySchema = z.object({
  region: z.string(),
  kind: z.enum(KINDS),
  checkedAt: time,
  history: z.array(z.object({ since: time, reason: z.enum(REASONS), status: z.int().nullable() })).describe('Newest first'),
});
