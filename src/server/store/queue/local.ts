import { attemptTask, type RunnerContext } from './attempt.ts';
import type { RegisteredKind, Runner, Task } from './jobs.ts';

/** For SQLite, where one process does all the work. The record of failures counts the attempts and holds the backoff. */
export function localRunner(runnerContext: RunnerContext, kinds: RegisteredKind[]): Runner {
  const running = new Map(kinds.map((kind) => [kind, new Map<string, Promise<unknown>>()]));
  return {
    async fill(kind: RegisteredKind, findDue: (limit: number) => Promise<Task[]>): Promise<void> {
      const active = running.get(kind) as Map<string, Promise<unknown>>;
      const limit = kind.concurrency(runnerContext.context);
      if (active.size >= limit) return;
      for (const task of await findDue(limit)) {
        if (active.size >= limit || active.has(task.id)) continue;
        const attempt = attemptTask(runnerContext, task).finally(() => {
          active.delete(task.id);
          runnerContext.onTaskEnded();
        });
        active.set(task.id, attempt);
      }
    },
    drain: () => Promise.all([...running.values()].flatMap((active) => [...active.values()])),
  };
}
