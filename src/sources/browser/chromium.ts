// One Chromium process, which can reach nothing by itself. It opens one page at a time, so every request has an owner.
import { readFile } from 'node:fs/promises';
import type { Browser, CDPSession } from 'playwright-core';
import { type Launched, launch } from './launch.ts';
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
    postDataEntries?: { bytes?: string }[];
  };
  responseErrorReason?: string;
  responseStatusCode?: number;
  responseHeaders?: { name: string; value: string }[];
}

export class Chromium {
  /** Takes the paused requests while a page is open. Without it, all are refused. */
  onRequest: ((paused: Paused) => void) | undefined;
  readonly browser: Browser;
  readonly session: CDPSession;
  readonly web: Tunnel;
  readonly sockets: Tunnel;
  readonly #launched: Launched;

  static async start(path: string): Promise<Chromium> {
    const [web, sockets] = [new Tunnel(), new Tunnel()];
    let launched: Launched | undefined;
    try {
      launched = await launch(path, await web.listen(), await sockets.listen());
      const started = new Chromium(launched, await launched.browser.newBrowserCDPSession(), web, sockets);
      // On the browser's own session this takes in workers, popups and each hop of a redirect, as `page.route` does not.
      await started.session.send('Fetch.enable', {
        patterns: [{ requestStage: 'Request' }, { requestStage: 'Response', resourceType: 'Document' }],
      });
      return started;
    } catch (error) {
      web.close();
      sockets.close();
      await launched?.close();
      throw error;
    }
  }

  private constructor(launched: Launched, session: CDPSession, web: Tunnel, sockets: Tunnel) {
    this.#launched = launched;
    this.browser = launched.browser;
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
    await this.#launched.close();
  }
}
