// Who is signed in, and which workspace this tab is in.
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { type Answer, call, caller, hasStatus } from '../api/client.ts';
import type { Session } from '../api/schema';

const KEY = 'linkproof.workspace';

export type Membership = Session['workspaces'][number];

export interface Visit {
  instance: Answer<'GET /instance'>;
  session: Session | null;
  workspace?: Membership;
}

async function readVisit(): Promise<Visit> {
  const nobody = (error: unknown): Promise<null> => (hasStatus(error, 401) ? Promise.resolve(null) : Promise.reject(error));
  const [instance, session] = await Promise.all([call('GET /instance'), call('GET /session').catch(nobody)]);
  // A tab keeps its own workspace; a new one opens where the last choice was made.
  const chosen = caller.workspace ?? sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
  const workspace = session?.workspaces.find(({ id }) => id === chosen) ?? session?.workspaces[0];
  Object.assign(caller, { csrfToken: session?.csrfToken, workspace: workspace?.id });
  return { instance, session, workspace };
}

export const useVisitQuery = (): UseQueryResult<Visit> =>
  useQuery({ queryKey: ['session'], queryFn: readVisit, staleTime: 60_000 });

/** For screens inside the shell, which waits for it. */
export function useVisit(): Visit & { canEdit: boolean; isOwner: boolean } {
  const visit = useVisitQuery().data as Visit;
  const role = visit.workspace?.role;
  return { ...visit, canEdit: role === 'editor' || role === 'owner', isOwner: role === 'owner' };
}

/** Loads the page anew, so that nothing of the workspace before stays in memory. */
export function enterWorkspace(id: string, address = '/'): void {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, id);
  location.assign(address);
}

export async function signOut(): Promise<void> {
  await call('DELETE /session');
  location.assign('/');
}

type Lookup = 'GET /monitors/{id}' | 'GET /incidents/{id}' | 'GET /scans/{id}';

/** A link in an alert names no workspace. If what it leads to is in another of the reader's, this goes there. */
export function useOtherWorkspaces(route: Lookup, id: string, error: Error | null): void {
  const { session, workspace } = useVisit();
  const missing = hasStatus(error, 404);
  useEffect(() => {
    if (!missing) return;
    const leaving = new AbortController();
    for (const other of session?.workspaces ?? []) {
      if (other.id === workspace?.id) continue;
      call(route, { path: { id } }, { workspace: other.id, signal: leaving.signal }).then(
        () => enterWorkspace(other.id, location.pathname + location.search),
        () => {},
      );
    }
    return () => leaving.abort();
  }, [missing, route, id, session, workspace]);
}
