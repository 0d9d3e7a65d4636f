import { deliveryJob } from '../alerts/deliver.ts';
import { settlementJob } from '../credits/reservations.ts';
import { recheckJob } from '../findings/recheck.ts';
import { snoozeJob } from '../findings/triage.ts';
import { escalationJob } from '../incidents/escalate.ts';
import { retentionJob } from '../operations/retention.ts';
import { askJob } from '../regions/ask.ts';
import { conclusionJob } from '../runs/conclude.ts';
import { runJob } from '../runs/job.ts';
import { scheduleJob } from '../runs/queue.ts';
import { scanJob } from '../scans/job.ts';
import { verifyJob } from '../verifier/job.ts';
import { watchJob } from '../watch/job.ts';
import type { JobKind } from './jobs.ts';

export const JOB_KINDS: Record<string, JobKind> = {
  schedule: scheduleJob,
  run: runJob,
  conclusion: conclusionJob,
  ask: askJob,
  scan: scanJob,
  recheck: recheckJob,
  verify: verifyJob,
  watch: watchJob,
  settlement: settlementJob,
  snooze: snoozeJob,
  escalation: escalationJob,
  delivery: deliveryJob,
  retention: retentionJob,
};

// Only servers are told of the mail server, and of how long history is kept.
const { delivery: _delivery, retention: _retention, ...others } = JOB_KINDS;
export const WORKER_KINDS: Record<string, JobKind> = others;
