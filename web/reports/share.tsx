import { Link2, Share2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { type ApiResponse, call } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import { useAction } from '../ui/action.ts';
import { Button, CopyField } from '../ui/controls.tsx';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { Loaded } from '../ui/layout.tsx';
import { Time } from '../ui/text.tsx';

interface Shared {
  of: 'monitors' | 'scans';
  id: string;
}

function Share({ share: { id, link, badge, createdAt } }: { share: ApiResponse<'POST /scans/{id}/shares'> }): ReactNode {
  const revoke = useAction(() => call('DELETE /shares/{id}', { path: { id } }));
  return (
    <div className="step">
      <p className="strong">Public link</p>
      <CopyField label="Public link" value={link} />
      <p className="strong spread">
        Badge, in Markdown
        {/* By its path: the dashboard may be open at another address than the public one. */}
        <img src={new URL(badge).pathname} alt="The badge" height={20} />
      </p>
      <CopyField label="Badge, in Markdown" value={`![Link health](${badge})`} />
      <div className="spread">
        <span className="muted">
          Made <Time at={createdAt} />
        </span>
        <Button look="danger" busy={revoke.isPending} onClick={() => revoke.mutate()}>
          Revoke
        </Button>
      </div>
    </div>
  );
}

function ShareDialog({ of, id, onClose }: Shared & { onClose: () => void }): ReactNode {
  const shares = useGet(`GET /${of}/{id}/shares`, { path: { id } });
  const make = useAction(() => call(`POST /${of}/{id}/shares`, { path: { id } }));
  return (
    <Dialog title="Share a public report" onClose={onClose}>
      <div className="form">
        <p className="muted">
          Anybody who has the link can see the broken links and the pages that hold them. It shows no settings, and can change
          nothing. The badge shows only the health, and does not lead to the report.
        </p>
        <Loaded query={shares}>
          {({ items }) => (
            <>
              {items.map((share) => (
                <Share key={share.id} share={share} />
              ))}
              <div>
                <Button
                  look={items.length > 0 ? undefined : 'primary'}
                  icon={Link2}
                  busy={make.isPending}
                  onClick={() => make.mutate()}
                >
                  {items.length > 0 ? 'Make another link' : 'Make a public link'}
                </Button>
              </div>
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}

export function ShareButton(shared: Shared): ReactNode {
  return (
    <DialogButton icon={Share2} opens={(close) => <ShareDialog {...shared} onClose={close} />}>
      Share
    </DialogButton>
  );
}
