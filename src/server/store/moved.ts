// A data folder that was moved to PostgreSQL is marked, because a second server on it would send every alert again.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../util/usage-error.ts';
import type { Storage } from './config.ts';

const markerOf = ({ data }: Storage): string => join(data, 'moved');

export function markMoved(storage: Storage): void {
  const text = 'This installation was moved to PostgreSQL. Linkproof does not use this folder while this file is here.\n';
  writeFileSync(markerOf(storage), text, { flush: true });
}

export const unmarkMoved = (storage: Storage): void => rmSync(markerOf(storage), { force: true });

export function refuseMoved(storage: Storage): void {
  if (storage.database || !existsSync(markerOf(storage))) return;
  throw new UsageError(
    `${storage.data} was moved to PostgreSQL. Give that --database. If nothing runs on it and you want the folder back, delete ${markerOf(storage)}.`,
  );
}
