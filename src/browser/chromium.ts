// One Chromium process, which can reach nothing by itself. It opens one page at a time, so every request has an owner.
import { readFile } from 'node:fs/promises';
import { type Browser, type CDPSession, chromium } from 'playwright-core';
import { UsageError } from '../usage-error.ts';
import { Tunnel } from './tunnel.ts';

/** A request that Chromium has stopped, before sending it or at the head of its answer. */
export interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: {
    url: string;
    method: string;
    headers: Record<string, string>;
    hasPostData?: boolean;
    postDataEntries?: { bytes?: string }[];
  };
  responseErrorReason?: string;
  responseStatusCode?: number;
  responseHeaders?: { name: string; value: string }[];
}

const HEAP_MEGABYTES = 768;
const PRIVATE_VARIABLE = /^LINKPROOF_|^PG|DATABASE|proxy|secret|token|passw|credential|_key/i;

function switches(web: string, sockets: string): string[] {
  return [
    // WebSockets take the `socks` entry when there is one.
    `--proxy-server=http=${web};https=${web};socks=${sockets}`,
    // Otherwise loopback and link-local addresses go round the proxy.
    '--proxy-bypass-list=<-loopback>',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--disable-quic',
    // Chrome reads the first of these, and the headless shell the second.
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--disable-domain-reliability',
    '--disable-sync',
    '--no-pings',
    '--deny-permission-prompts',
    '--disable-gpu',
    `--js-flags=--max-old-space-size=${HEAP_MEGABYTES}`,
  ];
}

function launchError(path: string, error: unknown): UsageError {
  const log = error instanceof Error ? error.message : '';
  if (/no usable sandbox|sandboxing failed|setuid sandbox|SUID sandbox|new namespace/i.test(log)) {
    const remedy = 'allow user namespaces, or install its helper (on Debian: apt install chromium-sandbox)';
    return new UsageError(`${path} cannot start its sandbox here: ${remedy}.`);
  }
  const said = [...log.matchAll(/\[err\] (.+)/g)].at(-1)?.[1]?.slice(0, 200);
  return new UsageError(
    `${path} did not start as Chromium or Chrome${said ? ` (${said})` : ''}: name another with --browser PATH.`,
  );
}

export class Chromium {
  /** Takes the paused requests while a page is open. Without it, all are refused. */
  onRequest: ((paused: Paused) => void) | undefined;
  readonly browser: Browser;
  readonly session: CDPSession;
  readonly web: Tunnel;
  readonly sockets: Tunnel;

  static async launch(path: string): Promise<Chromium> {
    const [web, sockets] = [new Tunnel(), new Tunnel()];
    let browser: Browser | undefined;
    try {
      browser = await chromium.launch({
        executablePath: path,
        args: switches(await web.listen(), await sockets.listen()),
        // Playwright turns these protections off, for testing one's own pages.
        ignoreDefaultArgs: ['--disable-popup-blocking', '--disable-ipc-flooding-protection', '--enable-unsafe-swiftshader'],
        chromiumSandbox: process.getuid?.() !== 0,
        env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !PRIVATE_VARIABLE.test(name))),
        // Signals are the program's to handle. However it ends, Chromium exits when its pipe closes.
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
        timeout: 60_000,
      });
      const launched = new Chromium(browser, await browser.newBrowserCDPSession(), web, sockets);
      // On the browser's own session this takes in workers, popups and each hop of a redirect, as `page.route` does not.
      await launched.session.send('Fetch.enable', {
        patterns: [{ requestStage: 'Request' }, { requestStage: 'Response', resourceType: 'Document' }],
      });
      return launched;
    } catch (error) {
      web.close();
      sockets.close();
      await browser?.close();
      throw launchError(path, error);
    }
  }

  private constructor(browser: Browser, session: CDPSession, web: Tunnel, sockets: Tunnel) {
    this.browser = browser;
    this.session = session;
    this.web = web;
    this.sockets = sockets;
    session.on('Fetch.requestPaused', (paused) => (this.onRequest ? this.onRequest(paused) : this.refuse(paused)));
  }

  // A request may be gone with its page by the time that it is answered.
  refuse({ requestId }: Paused): void {
    this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => {});
  }

  proceed({ requestId }: Paused): void {
    this.session.send('Fetch.continueRequest', { requestId }).catch(() => {});
  }

  /** `fields` are header lines, whose characters stand for bytes. */
  fulfil(paused: Paused, status: number, fields: readonly string[], body: Buffer): void {
    this.session
      .send('Fetch.fulfillRequest', {
        requestId: paused.requestId,
        responseCode: status,
        responsePhrase: 'Relayed',
        binaryResponseHeaders: Buffer.from(fields.join('\0'), 'latin1').toString('base64'),
        body: body.toString('base64'),
      })
      .catch(() => this.refuse(paused));
  }

  /** The memory that its processes hold for themselves. Only Linux tells; elsewhere this is 0. */
  async megabytes(): Promise<number> {
    const { processInfo } = await this.session.send('SystemInfo.getProcessInfo');
    const statuses = await Promise.all(processInfo.map(({ id }) => readFile(`/proc/${id}/status`, 'latin1').catch(() => '')));
    return statuses.reduce((sum, status) => sum + Number(/^RssAnon:\s*(\d+)/m.exec(status)?.[1] ?? 0), 0) / 1024;
  }

  /** Ends a page's hold on the network. */
  cutOff(): void {
    this.onRequest = undefined;
    this.web.reset();
    this.sockets.reset();
  }

  async close(): Promise<void> {
    this.web.close();
    this.sockets.close();
    await this.browser.close().catch(() => {});
  }
}
