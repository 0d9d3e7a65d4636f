import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useSession } from '../accounts/session.ts';
import { type ApiResponse, call } from '../api/client.ts';
import { POLL_IDLE_MS, useGet } from '../api/queries.ts';
import { useAction } from '../ui/action.ts';
import { Button } from '../ui/controls.tsx';
import { Notice } from '../ui/layout.tsx';
import { Time } from '../ui/text.tsx';

const JOBS_SHOWN = 3;

function FailingJob({ job }: { job: ApiResponse<'GET /status'>['failingJobs'][number] }): ReactNode {
  const { label, monitor, error, attempts, gaveUp, retryAt } = job;
  const { canEdit } = useSession();
  const retry = useAction(() => call('POST /jobs/retry'));
  const action = gaveUp && canEdit && (
    <Button busy={retry.isPending} onClick={() => retry.mutate()}>
      Try again
    </Button>
  );
  return (
    <Notice tone={gaveUp ? 'bad' : 'warn'} action={action}>
      <strong>
        {label} {gaveUp ? `was given up after ${attempts} attempts` : 'failed'}
      </strong>
      {monitor && (
        <>
          {' for '}
          <Link to="/monitors/$id" params={{ id: monitor.id }}>
            {monitor.name}
          </Link>
        </>
      )}
      . It is tried again {gaveUp ? <Time at={retryAt} /> : 'shortly'}. The error was: {error}
    </Notice>
  );
}

/** Shown above every screen, because what the screens say is out of date while the server cannot work. */
export function ServerStatus(): ReactNode {
  const status = useGet('GET /status', {}, { every: () => POLL_IDLE_MS }).data;
  if (!status) return null;
  const more = status.failingJobCount - JOBS_SHOWN;
  return (
    <>
      {status.diskFull && (
        <Notice tone="bad">
          <strong>The server's disk is full.</strong> No result is stored and no new alert is sent until there is room, so what
          you see here may be out of date.
        </Notice>
      )}
      {status.failingJobs.slice(0, JOBS_SHOWN).map((job) => (
        <FailingJob key={job.id} job={job} />
      ))}
      {more > 0 && <Notice tone="warn">{more === 1 ? '1 more job is' : `${more} more jobs are`} failing.</Notice>}
    </>
  );
}
