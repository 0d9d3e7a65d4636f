import { z } from 'zod';
import { ENTRY_KINDS } from '../../store/schema/enums.ts';
import { time } from '../http/route.ts';

export const creditsSchema = z.object({
  allowance: z.int().nullable().describe('Credits a month. Null means that nothing is counted'),
  balance: z.int().nullable().describe('The allowance, less what is charged and reserved this month'),
  charged: z.int(),
  reserved: z.int().describe('Held by runs that are under way'),
  renewsAt: time,
});

export const allowanceSchema = z.strictObject({ allowance: z.int().min(0).max(1_000_000_000).nullable() });

export const runCreditsSchema = z.object({
  estimate: z.int().nullable().describe('Null where there is no allowance'),
  reserved: z.int().nullable().describe('Null until the run starts'),
  charged: z.int().nullable().describe('Null until the run ends'),
});
export type RunCredits = z.infer<typeof runCreditsSchema>;

export const ledgerEntrySchema = z.object({
  id: z.string(),
  at: time,
  month: z.string().describe('The month that it counts in, as 2027-01'),
  kind: z.enum(ENTRY_KINDS),
  amount: z.int().describe("The change of the balance. A month's amounts add up to its balance"),
  subject: z.string().describe("The monitor's name, the command line or the API. Empty for an allowance"),
  runId: z.string().nullable(),
  monitorId: z.string().nullable(),
});
export type LedgerEntry = z.infer<typeof ledgerEntrySchema>;
