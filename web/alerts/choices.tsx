import type { ReactNode } from 'react';
import { useGet } from '../api/queries.ts';
import type { Region } from '../regions/regions.tsx';
import { Loaded } from '../ui/layout.tsx';

/** What a form chooses among. Channels and escalations are names by id. */
export interface Choices {
  regions: Region[];
  channels: Record<string, string>;
  escalations: Record<string, string>;
}

const ALL = { query: { limit: 500 } };

const namesOf = (list: { items: { id: string; name: string }[] } | undefined): Record<string, string> =>
  Object.fromEntries(list?.items.map(({ id, name }) => [id, name]) ?? []);

/** Empty until they are loaded. */
export function useChoices(): Choices {
  return {
    regions: useGet('GET /regions').data?.items ?? [],
    channels: namesOf(useGet('GET /channels', ALL).data),
    escalations: namesOf(useGet('GET /escalations', ALL).data),
  };
}

/** A form waits for them: saved without its checkboxes, it would drop every channel. */
export function WithChoices({ children }: { children: (choices: Choices) => ReactNode }): ReactNode {
  const choices = useChoices();
  const unready = [useGet('GET /channels', ALL), useGet('GET /escalations', ALL), useGet('GET /regions')].find(
    ({ data }) => !data,
  );
  return unready ? <Loaded<unknown> query={unready}>{() => null}</Loaded> : children(choices);
}
