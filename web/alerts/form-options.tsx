import type { ReactNode } from 'react';
import { useGet } from '../api/queries.ts';
import type { Region } from '../regions/regions.tsx';
import { Loaded } from '../ui/layout.tsx';

/** The options of a form's selects and checklists. Channels and escalations are names by id. */
export interface FormOptions {
  regions: Region[];
  channels: Record<string, string>;
  escalations: Record<string, string>;
}

const ALL = { query: { limit: 500 } };

const namesOf = (list: { items: { id: string; name: string }[] } | undefined): Record<string, string> =>
  Object.fromEntries(list?.items.map(({ id, name }) => [id, name]) ?? []);

/** Empty until they are loaded. */
export function useFormOptions(): FormOptions {
  return {
    regions: useGet('GET /regions').data?.items ?? [],
    channels: namesOf(useGet('GET /channels', ALL).data),
    escalations: namesOf(useGet('GET /escalations', ALL).data),
  };
}

/** Renders a form only once its options have loaded. Saved without its checkboxes, it would drop every channel. */
export function WithFormOptions({ children }: { children: (formOptions: FormOptions) => ReactNode }): ReactNode {
  const formOptions = useFormOptions();
  const unready = [useGet('GET /channels', ALL), useGet('GET /escalations', ALL), useGet('GET /regions')].find(
    ({ data }) => !data,
  );
  return unready ? <Loaded<unknown> query={unready}>{() => null}</Loaded> : children(formOptions);
}
