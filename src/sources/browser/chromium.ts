// One Chromium process, with no direct network access. It opens one page at a time, so each request belongs to a known page.
import { readFile } from 'node:fs/promises';
import type { Browser, CDPSession } from 'playwright-core';
import { type Launched, launch } from './launch.ts';
import { SocksProxy } from './socks-proxy.ts';

/** A request that Chromium has paused, before sending it or after the response's headers. */
export interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: {
    url: string;
    method: string;
    headers: Record<string, string>;
    postDataEntries?: { bytes?: string }[];
  };
  responseErrorReason?: string;
  responseStatusCode?: number;
  responseHeaders?: { name: string; value: string }[];
}

export class Chromium {
  /** Handles the paused requests while a page is open. Without it, all are refused. */
  onRequest: ((paused: PausedRequest) => void) | undefined;
  readonly browser: Browser;
  readonly session: CDPSession;
  readonly webProxy: SocksProxy;
  readonly socketProxy: SocksProxy;
  readonly #launched: Launched;

  static async start(path: string): Promise<Chromium> {
    const [webProxy, socketProxy] = [new SocksProxy(), new SocksProxy()];
    let launched: Launched | undefined;
    try {
      launched = await launch(path, await webProxy.listen(), await socketProxy.listen());
      const started = new Chromium(launched, await launched.browser.newBrowserCDPSession(), webProxy, socketProxy);
      // On the browser's session this covers workers, popups and each redirect, which `page.route` does not.
      await started.session.send('Fetch.enable', {
        patterns: [{ requestStage: 'Request' }, { requestStage: 'Response', resourceType: 'Document' }],
      });
      return started;
    } catch (error) {
      webProxy.close();
      socketProxy.close();
      await launched?.close();
      throw error;
    }
  }

  private constructor(launched: Launched, session: CDPSession, webProxy: SocksProxy, socketProxy: SocksProxy) {
    this.#launched = launched;
    this.browser = launched.browser;
    this.session = session;
    this.webProxy = webProxy;
    this.socketProxy = socketProxy;
    session.on('Fetch.requestPaused', (paused) => (this.onRequest ? this.onRequest(paused) : this.refuse(paused)));
  }

  // These ignore errors, because the page may have closed meanwhile.
  refuse({ requestId }: PausedRequest): void {
    this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => {});
  }

  proceed({ requestId }: PausedRequest): void {
    this.session.send('Fetch.continueRequest', { requestId }).catch(() => {});
  }

  /** `headerLines` are Latin-1, one character to a byte. */
  fulfil(paused: PausedRequest, status: number, headerLines: readonly string[], body: Buffer): void {
    this.session
      .send('Fetch.fulfillRequest', {
        requestId: paused.requestId,
        responseCode: status,
        responsePhrase: 'Relayed',
        binaryResponseHeaders: Buffer.from(headerLines.join('\0'), 'latin1').toString('base64'),
        body: body.toString('base64'),
      })
      .catch(() => this.refuse(paused));
  }

  /** The private memory of its processes. It is 0 except on Linux. */
  async memoryMegabytes(): Promise<number> {
    const { processInfo } = await this.session.send('SystemInfo.getProcessInfo');
    const statuses = await Promise.all(processInfo.map(({ id }) => readFile(`/proc/${id}/status`, 'latin1').catch(() => '')));
    return statuses.reduce((sum, status) => sum + Number(/^RssAnon:\s*(\d+)/m.exec(status)?.[1] ?? 0), 0) / 1024;
  }

  /** Closes the page's connections, and refuses further requests. */
  disconnectPage(): void {
    this.onRequest = undefined;
    this.webProxy.reset();
    this.socketProxy.reset();
  }

  async close(): Promise<void> {
    this.webProxy.close();
    this.socketProxy.close();
    await this.#launched.close();
  }
}
