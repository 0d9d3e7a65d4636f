import type { Context } from '../context.ts';
import { type Claim, dueHere, type JobKind, type JobSource } from './jobs.ts';

/** For SQLite, where one process does all the work. */
export function localSource(context: Context): JobSource {
  const claimed = new Set<string>();
  return {
    async *claims(name: string, kind: JobKind): AsyncIterable<Claim> {
      for (const { id } of await dueHere(context, kind, kind.concurrency(context))) {
        const key = `${name} ${id}`;
        if (claimed.has(key)) continue;
        claimed.add(key);
        yield { id, ending: new AbortController(), release: async () => void claimed.delete(key) };
      }
    },
    close: async () => {},
  };
}
