// What stderr shows while a check runs: one line that is redrawn, and with -v the story of each link.

import type { Progress, ReportLink } from '../model/report.ts';
import { newPen } from '../report/terminal.ts';
import { counted, formatSeconds, grouped, shortened } from '../util/plain-text.ts';
import { lookOf } from './outputs.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const ERASE_LINE = '\r\x1b[K';

export interface Listeners {
  onProgress?: (progress: Progress) => void;
  onTrace?: (event: { url: string; line: string }) => void;
  onLink?: (link: ReportLink) => void;
}

export interface Display {
  /** Only those that are needed: the engine spares itself the work for the others. */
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

/** Links are checked side by side, so each one's lines wait until it settles. */
function traces(stream: NodeJS.WriteStream, before: string): Display {
  const pen = newPen(lookOf(stream).colour);
  const waiting = new Map<string, string>();
  const tell = (url: string, result: string): void => {
    stream.write(`${before}${pen.paint(url, 'bold')}\n${waiting.get(url) ?? ''}  ${pen.paint(`= ${result}`)}\n`);
    waiting.delete(url);
  };
  return {
    listeners: {
      onTrace: ({ url, line }) => waiting.set(url, `${waiting.get(url) ?? ''}  ${pen.paint(line, 'dim')}\n`),
      onLink: ({ url, verdict, reason, evidence }) => tell(url, verdict === 'ok' ? 'ok' : `${verdict} (${reason}): ${evidence}`),
    },
    stop: () => {
      for (const [url, lines] of waiting) stream.write(`${pen.paint(url, 'bold')}\n${lines}`);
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
