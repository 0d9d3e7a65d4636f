// Times a whole process, with GNU time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Undefined when it did not end within `seconds`. `read` is given its standard output, which is otherwise dropped. */
export async function measure(command, { cwd, seconds = 600, read }) {
  const usage = join(cwd, '.usage');
  const began = performance.now();
  const options = { cwd, stdio: ['ignore', read ? 'pipe' : 'ignore', 'ignore'], detached: true, env: { PATH: process.env.PATH } };
  const child = spawn('/usr/bin/time', ['-f', '%U %S %M', '-o', usage, ...command], options);
  const timer = setTimeout(() => process.kill(-child.pid, 'SIGKILL'), seconds * 1000);
  const [[code, signal], output] = await Promise.all([once(child, 'close'), read?.(child.stdout)]);
  const wall = (performance.now() - began) / 1000;
  clearTimeout(timer);
  if (signal) return undefined;
  const [user, system, kilobytes] = readFileSync(usage, 'utf8').trim().split('\n').at(-1).split(' ').map(Number);
  return { code, output, wall, cpu: user + system, megabytes: kilobytes / 1024 };
}
