import type { ReactNode } from 'react';
import { useGet } from '../api/queries.ts';
import { Loaded } from '../ui/layout.tsx';

/** Names by id. */
export interface Choices {
  channels: Record<string, string>;
  escalations: Record<string, string>;
}

const ALL = { query: { limit: 500 } };

const namesOf = (list: { items: { id: string; name: string }[] } | undefined): Record<string, string> =>
  Object.fromEntries(list?.items.map(({ id, name }) => [id, name]) ?? []);

/** Empty until they are loaded. */
export function useChoices(): Choices {
  return { channels: namesOf(useGet('GET /channels', ALL).data), escalations: namesOf(useGet('GET /escalations', ALL).data) };
}

/** A form waits for them: saved without its checkboxes, it would drop every channel. */
export function WithChoices({ children }: { children: (choices: Choices) => ReactNode }): ReactNode {
  const [channels, escalations, choices] = [useGet('GET /channels', ALL), useGet('GET /escalations', ALL), useChoices()];
  return <Loaded query={channels}>{() => <Loaded query={escalations}>{() => children(choices)}</Loaded>}</Loaded>;
}
