// Calls from one thread to another.
import type { MessagePort, Worker } from 'node:worker_threads';

type Port = MessagePort | Worker;

/** Resolves to what the function behind `answerCalls` at the other end gives. */
export function caller<Input, Output>(port: Port): (input: Input) => Promise<Output> {
  const waiting = new Map<number, (output: Output) => void>();
  let calls = 0;
  port.on('message', ({ answers, output }: { answers: number; output: Output }) => {
    waiting.get(answers)?.(output);
    waiting.delete(answers);
  });
  return (input) =>
    new Promise((resolve) => {
      waiting.set(++calls, resolve);
      port.postMessage({ call: calls, input });
    });
}

/** `answer` must not reject. */
export function answerCalls<Input, Output>(port: Port, answer: (input: Input) => Promise<Output>): void {
  port.on('message', async ({ call, input }: { call?: number; input: Input }) => {
    if (call) port.postMessage({ answers: call, output: await answer(input) });
  });
}
