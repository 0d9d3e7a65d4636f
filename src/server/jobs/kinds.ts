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
import { failAsk, failRun, failRunOrPart, failScan } from './give-up.ts';
import type { RegisteredKind } from './jobs.ts';
import { ofAsk, ofChannel, ofMonitor, ofRun, ofScan } from './owners.ts';

// biome-ignore format: a row for each kind
export const JOB_KINDS: RegisteredKind[] = [
  { ...scheduleJob, name: 'schedule', scope: 'shared', label: 'Starting a scheduled run', ownerOf: ofMonitor },
  { ...runJob, name: 'run', scope: 'both', label: 'Crawling', ownerOf: ofRun, giveUp: failRunOrPart },
  { ...conclusionJob, name: 'conclusion', scope: 'shared', label: 'Finishing a run', ownerOf: ofRun, giveUp: failRun },
  { ...askJob, name: 'ask', scope: 'regional', label: 'Rechecking links from a region', ownerOf: ofAsk, giveUp: failAsk },
  { ...scanJob, name: 'scan', scope: 'shared', label: 'Scanning a page', ownerOf: ofScan, giveUp: failScan },
  { ...recheckJob, name: 'recheck', scope: 'shared', label: 'Confirming and rechecking links', ownerOf: ofMonitor },
  { ...verifyJob, name: 'verify', scope: 'regional', label: "Requesting a host's links for the verifier" },
  { ...watchJob, name: 'watch', scope: 'shared', label: 'Watching links', ownerOf: ofMonitor },
  { ...settlementJob, name: 'settlement', scope: 'shared', label: 'Settling credits' },
  { ...snoozeJob, name: 'snooze', scope: 'shared', label: 'Ending snoozes', ownerOf: ofMonitor },
  { ...escalationJob, name: 'escalation', scope: 'shared', label: 'Escalating an incident', ownerOf: ofMonitor },
  { ...deliveryJob, name: 'delivery', scope: 'shared', label: 'Sending alerts', ownerOf: ofChannel },
  { ...retentionJob, name: 'retention', scope: 'shared', label: 'Deleting old history' },
];

/** Only servers are told of the mail server, and of how long history is kept. */
export const WORKER_KINDS: RegisteredKind[] = JOB_KINDS.filter(({ name }) => name !== 'delivery' && name !== 'retention');
