// HTTP/1.1 over kept connections, on undici's dispatch. Nearly every request goes this way.
import type { Dispatcher } from 'undici';
import Client from 'undici/lib/dispatcher/client.js';
import type { Connector, Route } from './connector.ts';
import { addressed, type HttpRequest, joinRepeats, MAX_HEADER_BYTES, type Receiver, type Transfer } from './wire.ts';

const HTTP_1 = ['http/1.1'];

/** One socket at a time, and one request at a time on it. */
class Connection implements Dispatcher.DispatchHandler {
  readonly route: Route;
  readonly #client: Client;
  readonly #closing = new AbortController();
  readonly #onIdle: (connection: Connection) => void;
  #receiver: Receiver | undefined;
  #controller: Dispatcher.DispatchController | undefined;
  /** Nothing has happened since the request was written to a socket that had served before. */
  #reused = false;

  constructor(connector: Connector, route: Route, onIdle: (connection: Connection) => void) {
    this.route = route;
    this.#onIdle = onIdle;
    this.#client = new Client(route.origin, {
      maxHeaderSize: MAX_HEADER_BYTES,
      headersTimeout: 0,
      bodyTimeout: 0,
      connect: (_, done) => {
        this.#reused = false;
        connector.open(route, HTTP_1, this.#closing.signal).then(
          (socket) => done(null, socket),
          (error: Error) => {
            // Ahead of undici, which takes some errors as a reason to connect again.
            this.onResponseError(undefined, error);
            done(error, null);
          },
        );
      },
    });
  }

  send(message: HttpRequest, receiver: Receiver): void {
    this.#receiver = receiver;
    this.#reused = true;
    const { path, headers } = addressed(this.route, message);
    const { method, body } = message;
    // Left to itself, undici closes the connection after a HEAD.
    this.#client.dispatch({ path, method, headers, body, reset: false, blocking: false }, this);
  }

  resume(): void {
    this.#controller?.resume();
  }

  close(): void {
    this.#receiver = undefined;
    this.#closing.abort();
    // Never from inside the parser's own callback.
    queueMicrotask(() => this.#client.destroy(null, () => {}));
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    this.#receiver?.sent();
  }

  onResponseStart(_: unknown, status: number, headers: Record<string, string | string[] | undefined>): void {
    this.#reused = false;
    if (status >= 200) this.#receiver?.head(status, joinRepeats(headers));
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.#receiver?.data(chunk) === false) controller.pause();
  }

  onResponseEnd(): void {
    const receiver = this.#receiver;
    if (!receiver) return;
    this.#receiver = undefined;
    this.#onIdle(this);
    receiver.end();
  }

  onResponseError(_: unknown, error: Error): void {
    const [receiver, reused] = [this.#receiver, this.#reused];
    // undici may report a failure from inside `dispatch`, before the receiver has its transfer.
    queueMicrotask(() => receiver === this.#receiver && receiver?.fail(error, reused));
  }
}

export class QuickClient {
  readonly #connector: Connector;
  readonly #mostOpen: number;
  /** In the order that they fell idle, for each route and over all. */
  readonly #idleOn = new Map<Route, Connection[]>();
  readonly #idle = new Set<Connection>();
  #open = 0;

  /** Past `mostOpen`, the longest idle connection makes room, so that thousands of hosts need few sockets. */
  constructor(connector: Connector, mostOpen: number) {
    this.#connector = connector;
    this.#mostOpen = mostOpen;
  }

  send(route: Route, message: HttpRequest, receiver: Receiver, fresh: boolean): Transfer {
    const connection = (fresh ? undefined : this.#idleOn.get(route)?.pop()) ?? this.#connect(route);
    this.#idle.delete(connection);
    connection.send(message, receiver);
    return { resume: () => connection.resume(), abort: () => this.#drop(connection) };
  }

  close(): void {
    for (const connection of this.#idle) this.#drop(connection);
    this.#idle.clear();
    this.#idleOn.clear();
  }

  #connect(route: Route): Connection {
    const [oldest] = this.#open >= this.#mostOpen ? this.#idle : [];
    if (oldest) {
      this.#idle.delete(oldest);
      this.#idleOn.get(oldest.route)?.shift();
      this.#drop(oldest);
    }
    this.#open++;
    return new Connection(this.#connector, route, this.#keep);
  }

  readonly #keep = (connection: Connection): void => {
    this.#idle.add(connection);
    const others = this.#idleOn.get(connection.route);
    if (others) others.push(connection);
    else this.#idleOn.set(connection.route, [connection]);
  };

  #drop(connection: Connection): void {
    this.#open--;
    connection.close();
  }
}
