import type { ReactNode } from 'react';
import { labelOfReason } from '../../src/model/reasons.ts';
import { counted, formatSeconds, grouped } from '../../src/util/plain-text.ts';
import { useSession } from '../accounts/session.ts';
import { call } from '../api/client.ts';
import type { RunBrief } from '../api/schema';
import { Reserved } from '../credits/credits.tsx';
import { RunRegions } from '../regions/regions.tsx';
import { useAction } from '../ui/action.ts';
import { Button } from '../ui/controls.tsx';
import { Card, Progress } from '../ui/layout.tsx';
import { Address, Badge } from '../ui/text.tsx';

function progressOf({ state, progress }: RunBrief): string {
  if (state === 'queued') return 'It starts as soon as the server has a free slot.';
  if (!progress) return 'Opening the start page.';
  const { pages, checked, found, broken, seconds } = progress;
  return `${counted(pages, 'page')} read · ${grouped(checked)} of ${counted(found, 'link')} checked · ${grouped(broken)} failing · ${formatSeconds(seconds)}`;
}

/** A run under way. With no earlier findings to look at, its first failures are shown as they come. */
export function LiveRun({ run, withSample }: { run: RunBrief; withSample: boolean }): ReactNode {
  const { canEdit } = useSession();
  const cancel = useAction(() => call('POST /runs/{id}/cancel', { path: { id: run.id } }));
  const { found = 0, waiting = 0, sample = [] } = run.progress ?? {};
  const button = canEdit && (
    <Button busy={cancel.isPending} onClick={() => cancel.mutate()}>
      Cancel run
    </Button>
  );
  return (
    <Card
      title={run.state === 'queued' ? 'Waiting to start' : 'Checking now'}
      about={
        <>
          {progressOf(run)}
          <Reserved run={run} /> <RunRegions run={run} />
        </>
      }
      actions={button}
    >
      <Progress done={found - waiting} of={found} />
      {withSample && sample.length > 0 && (
        <ul className="rows" aria-label="Found so far">
          {sample.map(({ url, reason, evidence }) => (
            <li key={url} className="padded line">
              <span className="row-status">
                <Badge tone="bad">{labelOfReason(reason)}</Badge>
              </span>
              <span className="subject">
                <Address url={url} />
                <span className="muted row-detail">{evidence}</span>
              </span>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
