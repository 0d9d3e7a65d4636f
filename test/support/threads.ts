// Loading the engine into a thread costs ten times as much as a test's crawl, so servers in this process reuse threads.
// `serveProcess` and workers start one for each task, as in production.
import { Worker } from 'node:worker_threads';

const idle = [];

export const reusedThreads = {
  acquire(url, options) {
    const worker = idle.pop() ?? new Worker(url, options);
    worker.ref();
    return worker;
  },
  async release(worker, succeeded) {
    if (!succeeded) return worker.terminate();
    for (const event of ['message', 'error', 'exit']) worker.removeAllListeners(event);
    worker.unref();
    idle.push(worker);
  },
};
