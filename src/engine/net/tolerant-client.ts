// For the few servers that browsers can read and the quick client cannot: malformed answers, and HTTP/2 only.
import http from 'node:http';
import http2 from 'node:http2';
import type { Socket } from 'node:net';
import { Duplex, type Readable } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import { hostOf } from '../../util/url-parts.ts';
import type { Connector, Route } from './connector.ts';
import { NetError } from './failures.ts';
import { repairHead } from './repair-head.ts';
import { addressed, type HttpRequest, joinRepeats, MAX_HEADER_BYTES, type Receiver, type Transfer } from './wire.ts';

/** The socket, with the head of its answer repaired and 1xx answers left out. */
function withRepairedHead(socket: Socket): Duplex {
  const stream = new Duplex({ read: () => socket.resume(), write: (chunk, _, done) => socket.write(chunk, done) });
  const notHttp = (): void => void stream.destroy(new NetError('protocol-error', 'The answer is not valid HTTP.'));
  let head: string | undefined = '';

  const takeHead = (text: string): void => {
    const end = /\n\r?\n/.exec(text);
    const found = repairHead(end ? text.slice(0, end.index) : text.slice(0, 20));
    head = text;
    if ((!found && (end || text.length > 8)) || (!end && text.length > MAX_HEADER_BYTES)) notHttp();
    else if (found && end) {
      const rest = text.slice(end.index + end[0].length);
      if (found.status >= 100 && found.status < 200) takeHead(rest);
      else {
        head = undefined;
        stream.push(found.text + rest, 'latin1');
      }
    }
  };

  socket.on('data', (chunk: Buffer) => {
    if (head !== undefined) takeHead(head + chunk.toString('latin1'));
    else if (!stream.push(chunk)) socket.pause();
  });
  socket.on('end', () => {
    if (head) takeHead(`${head}\r\n\r\n`);
    stream.push(null);
  });
  socket.on('error', (error) => stream.destroy(error));
  return stream;
}

function overHttp1(socket: Socket, route: Route, message: HttpRequest, receiver: Receiver, read: (body: Readable) => void): void {
  const { path, headers } = addressed(route, message);
  const options = { method: message.method, path, headers: { host: hostOf(message.url), ...headers } };
  http
    .request({
      ...options,
      createConnection: () => withRepairedHead(socket),
      insecureHTTPParser: true,
      maxHeaderSize: 2 * MAX_HEADER_BYTES,
    })
    .on('response', (response) => {
      receiver.head(response.statusCode ?? 0, joinRepeats({ ...response.headersDistinct }));
      read(response);
    })
    .on('error', (error) => receiver.fail(error))
    .end(message.body);
}

function overHttp2(socket: Socket, route: Route, message: HttpRequest, receiver: Receiver, read: (body: Readable) => void): void {
  const { path, headers } = addressed(route, message);
  const session = http2.connect(route.origin, {
    createConnection: () => socket,
    settings: { enablePush: false, maxHeaderListSize: MAX_HEADER_BYTES },
    maxHeaderListPairs: 4096,
  });
  const stream = session
    .on('error', (error) => receiver.fail(error))
    .request({ ...headers, ':method': message.method, ':path': path });
  stream.on('response', (head) => {
    receiver.head(head[':status'] ?? 0, joinRepeats({ ...head }));
    read(stream);
  });
  stream.on('error', (error) => receiver.fail(error)).on('close', () => receiver.fail(new Error('closed')));
  if (!stream.writableEnded) stream.end(message.body);
}

/** Sends one request on a connection of its own. */
export function sendTolerantly(connector: Connector, route: Route, message: HttpRequest, receiver: Receiver): Transfer {
  const closing = new AbortController();
  let socket: Socket | undefined;
  let body: Readable | undefined;
  const abort = (): void => {
    closing.abort();
    socket?.destroy();
  };
  const read = (stream: Readable): void => {
    body = stream;
    stream.on('data', (chunk: Buffer) => receiver.data(chunk) || stream.pause());
    stream.on('error', (error) => receiver.fail(error));
    stream.on('end', () => {
      receiver.end();
      abort();
    });
  };
  connector
    .open(route, ['h2', 'http/1.1'], closing.signal)
    .then((opened) => {
      socket = opened;
      if (closing.signal.aborted) return abort();
      receiver.sent();
      ((opened as TLSSocket).alpnProtocol === 'h2' ? overHttp2 : overHttp1)(opened, route, message, receiver, read);
    })
    .catch((error: unknown) => receiver.fail(error));
  return { resume: () => body?.resume(), abort };
}
