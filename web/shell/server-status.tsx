import type { ReactNode } from 'react';
import { IDLE, useGet } from '../api/queries.ts';
import { Notice } from '../ui/layout.tsx';

/** Shown above every screen, because what the screens say is out of date while the server cannot work. */
export function ServerStatus(): ReactNode {
  const status = useGet('GET /status', {}, { every: () => IDLE }).data;
  if (!status?.diskFull) return null;
  return (
    <Notice tone="bad">
      <strong>The server's disk is full.</strong> No result is stored and no new alert is sent until there is room, so what you
      see here may be out of date.
    </Notice>
  );
}
