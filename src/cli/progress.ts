// What stderr shows while a check runs: a progress line, and with -v the trace of each link.

import type { Progress } from '../model/report.ts';
import { terminalFormatter } from '../report/terminal.ts';
import { counted, formatSeconds, grouped, shortened } from '../util/plain-text.ts';
import type { CheckOptions } from './check-targets.ts';
import { terminalOptionsOf } from './outputs.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const ERASE_LINE = '\r\x1b[K';

type Listeners = Pick<CheckOptions, 'onProgress' | 'onTrace' | 'onLink'>;

export interface Display {
  /** Only those that are needed, since each makes work for the engine. */
  listeners: Listeners;
  stop: () => void;
}

function progressLine(progress: Progress | undefined, seconds: number): string {
  if (!progress) return `Starting, ${formatSeconds(seconds)}`;
  const { pages, checked, waiting, broken } = progress;
  const counts = `${counted(pages, 'page')}, ${grouped(checked)} checked, ${grouped(waiting)} waiting, ${grouped(broken)} broken`;
  return `${counts}, ${formatSeconds(seconds)}`;
}

function liveLine(stream: NodeJS.WriteStream): Display {
  const began = performance.now();
  let latest: Progress | undefined;
  let frame = 0;
  const timer = setInterval(() => {
    const line = `${SPINNER[frame++ % SPINNER.length]} ${progressLine(latest, (performance.now() - began) / 1000)}`;
    stream.write(ERASE_LINE + shortened(line, (stream.columns || 80) - 1));
  }, FRAME_MS).unref();
  const onProgress = (progress: Progress): void => {
    latest = progress;
  };
  const stop = (): void => {
    clearInterval(timer);
    if (frame) stream.write(ERASE_LINE);
  };
  return { listeners: { onProgress }, stop };
}

/** Links are checked concurrently, so each one's lines are held until it has a verdict. */
function traces(stream: NodeJS.WriteStream, before: string): Display {
  const terminal = terminalFormatter(terminalOptionsOf(stream).colour);
  const waiting = new Map<string, string>();
  const printTrace = (url: string, result: string): void => {
    stream.write(`${before}${terminal.styled(url, 'bold')}\n${waiting.get(url) ?? ''}  ${terminal.styled(`= ${result}`)}\n`);
    waiting.delete(url);
  };
  return {
    listeners: {
      onTrace: ({ url, line }) => waiting.set(url, `${waiting.get(url) ?? ''}  ${terminal.styled(line, 'dim')}\n`),
      onLink: ({ url, verdict, reason, evidence }) =>
        printTrace(url, verdict === 'ok' ? 'ok' : `${verdict} (${reason}): ${evidence}`),
    },
    stop: () => {
      for (const [url, lines] of waiting) stream.write(`${terminal.styled(url, 'bold')}\n${lines}`);
    },
  };
}

export function startDisplay(
  stream: NodeJS.WriteStream,
  { verbose, quiet }: { verbose?: boolean | undefined; quiet?: boolean | undefined },
): Display {
  const live = stream.isTTY && process.env.TERM !== 'dumb' && !quiet;
  const parts = [...(live ? [liveLine(stream)] : []), ...(verbose ? [traces(stream, live ? ERASE_LINE : '')] : [])];
  return {
    listeners: Object.assign({}, ...parts.map((part) => part.listeners)),
    stop: () => {
      for (const part of parts) part.stop();
    },
  };
}
