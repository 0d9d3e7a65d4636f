import { afterEach, expect, test, vi } from 'vitest';
import { terminalOptionsOf } from '../../src/cli/outputs.ts';
import { startDisplay } from '../../src/cli/progress.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

function stream(isTTY) {
  vi.stubEnv('TERM', 'xterm');
  vi.stubEnv('NO_COLOR', '');
  const written = [];
  return { isTTY, columns: 40, write: (text) => written.push(text), written };
}

test('a terminal gets one line that fits it, and is erased at the end', () => {
  vi.useFakeTimers();
  const terminal = stream(true);
  const display = startDisplay(terminal, {});
  display.listeners.onProgress({ pages: 1200, checked: 34_000, waiting: 5600, broken: 7 });
  vi.advanceTimersByTime(100);
  display.stop();
  expect(terminal.written).toEqual(['\r\x1b[K⠋ 1,200 pages, 34,000 checked, 5,600 w…', '\r\x1b[K']);
});

test('a pipe and -q get no progress', () => {
  expect(startDisplay(stream(false), {}).listeners).toEqual({});
  expect(startDisplay(stream(true), { quiet: true }).listeners).toEqual({});
});

test('colour is for terminals, and obeys NO_COLOR', () => {
  const [terminal, pipe] = [stream(true), stream(false)];
  expect([terminalOptionsOf(terminal), terminalOptionsOf(pipe)]).toEqual([{ colour: true, width: 40 }, {}]);
  vi.stubEnv('NO_COLOR', '1');
  expect(terminalOptionsOf(terminal).colour).toBe(false);
});

test('the traces of links checked side by side are told link by link', () => {
  const pipe = stream(false);
  const { onTrace, onLink } = startDisplay(pipe, { verbose: true }).listeners;
  onTrace({ url: 'a', line: 'first' });
  onTrace({ url: 'b', line: 'other' });
  onTrace({ url: 'a', line: 'second' });
  onLink({ url: 'a', verdict: 'ok' });
  expect(pipe.written).toEqual(['a\n  first\n  second\n  = ok\n']);
});
