// Chromium's only access to the network: a SOCKS5 proxy that connects only to the hosts of admitted requests.
import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { endpointOf } from '../../engine/net/proxy.ts';

type Opener = (signal: AbortSignal) => Promise<Socket>;

const NO_AUTHENTICATION = Buffer.from([5, 0]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
const CONNECT_BY_NAME = Buffer.from([5, 1, 0, 3]);
/** Chromium may connect before it makes the request. Refusing at once could fail the request that then uses the connection. */
const WAIT_FOR_ADMISSION_MS = 2000;

function keyOf(origin: string): string {
  const { hostname, port } = endpointOf(origin);
  return `${hostname} ${port}`;
}

/** Chromium writes each message whole, and always gives a name, even for an address. */
async function handshake(client: Socket, signal: AbortSignal): Promise<string> {
  await once(client, 'data', { signal });
  client.write(NO_AUTHENTICATION);
  const [request] = (await once(client, 'data', { signal })) as [Buffer];
  client.pause();
  if (!request.subarray(0, 4).equals(CONNECT_BY_NAME)) throw new Error('Only CONNECT by name is served.');
  const end = 5 + request.readUInt8(4);
  return `${request.toString('latin1', 5, end)} ${request.readUInt16BE(end)}`;
}

export class SocksProxy {
  readonly #server = createServer({ noDelay: true }, (client) => this.#serve(client).catch(() => client.destroy()));
  readonly #admitted = new Map<string, { open: Opener; left: number }>();
  readonly #admissions = new EventEmitter().setMaxListeners(0);
  readonly #clients = new Set<Socket>();

  /** Resolves to the proxy's address, as Chromium takes it. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `socks5://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Lets this many more connections through to the origin's host and port. */
  admit(origin: string, open: Opener, connections = Infinity): void {
    const key = keyOf(origin);
    this.#admitted.set(key, { open, left: (this.#admitted.get(key)?.left ?? 0) + connections });
    this.#admissions.emit(key);
  }

  /** Cuts every connection, and forgets what was admitted. */
  reset(): void {
    this.#admitted.clear();
    for (const client of this.#clients) client.destroy();
  }

  close(): void {
    this.reset();
    this.#server.close();
  }

  async #serve(client: Socket): Promise<void> {
    const closed = new AbortController();
    const timer = setTimeout(() => client.destroy(), WAIT_FOR_ADMISSION_MS);
    this.#clients.add(client.on('error', () => {}));
    client.once('close', () => {
      clearTimeout(timer);
      this.#clients.delete(client);
      closed.abort();
    });
    const key = await handshake(client, closed.signal);
    let admission = this.#admitted.get(key);
    for (; !admission?.left; admission = this.#admitted.get(key)) await once(this.#admissions, key, { signal: closed.signal });
    clearTimeout(timer);
    admission.left--;
    const server = await admission.open(closed.signal);
    client.write(CONNECTED);
    pipeline(client, server, client, () => server.destroy());
  }
}
