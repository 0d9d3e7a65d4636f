import { setTimeout } from 'node:timers/promises';
import type { FastifyReply } from 'fastify';
import { MINUTE } from '../../store/time.ts';
import { HttpError } from './problem.ts';

const POLL_MS = 300;
const KEEP_ALIVE_POLLS = 50;
const LONGEST_STREAM = 10 * MINUTE;

/**
 * Streams server-sent events: `progress` whenever `read` gives something new, and `end` with the last of it.
 * It polls, because the work may be going on in another process, and the caller's access may be ended in one.
 */
export async function streamEvents(reply: FastifyReply, read: () => Promise<{ data: unknown; ended: boolean }>): Promise<void> {
  let current = await read();
  reply.headers({ 'content-type': 'text/event-stream; charset=utf-8', 'x-accel-buffering': 'no' }).hijack();
  const { raw } = reply;
  raw.writeHead(200, reply.getHeaders() as Record<string, string>);
  let sent = '';
  try {
    for (let polls = 0; !raw.destroyed && reply.server.server.listening && polls * POLL_MS < LONGEST_STREAM; polls++) {
      const data = JSON.stringify(current.data);
      if (current.ended) return void raw.write(`event: end\ndata: ${data}\n\n`);
      if (data !== sent && !raw.writableNeedDrain) {
        raw.write(`event: progress\ndata: ${data}\n\n`);
        sent = data;
      } else if (polls % KEEP_ALIVE_POLLS === 0) raw.write(':\n\n');
      await setTimeout(POLL_MS);
      current = await read();
      await reply.request.checkAccessAgain();
    }
  } catch (error) {
    if (!(error instanceof HttpError)) reply.log.warn({ err: error }, 'event stream ended early');
  } finally {
    raw.end();
  }
}
