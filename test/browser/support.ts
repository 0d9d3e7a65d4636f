import { createSocket } from 'node:dgram';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { crawl, silent } from '../support/run.ts';
import { html, linksTo, listen, reply, serveSite } from '../support/site.ts';

/** A page that is nothing until `script` has run. `show(markup)` fills it. */
export const app = (script, head = '') =>
  html(
    'Orchard',
    `<div id="root"></div><script type="module">
    const show = (markup) => { document.getElementById('root').innerHTML = markup; };
    ${script}</script>`,
    head,
  );
export const shell = (script, head = '') => reply(200, app(script, head));
export const json = (value) => reply(200, JSON.stringify(value), { 'content-type': 'application/json' });
export const script = (code) => reply(200, code, { 'content-type': 'text/javascript' });

export const render = (site, options = {}, engineOptions = {}) =>
  crawl(site, { render: 'auto', sitemap: false, ...options }, engineOptions);

/** Answers 403 with a script, until the cookie that the script sets comes back. */
export const wall =
  (behind, work = '') =>
  (request, response) => {
    if (/\bpassed=1/.test(request.headers.cookie ?? '')) return behind(request, response);
    const check = `${work}; setTimeout(() => { document.cookie = 'passed=1; path=/'; location.reload(); }, 400)`;
    reply(403, html('Just a moment', `<script type="module">${check}</script>`), { 'cf-mitigated': 'challenge' })(
      request,
      response,
    );
  };

/** Listens for TCP and UDP, and counts whatever arrives. By default on an address that tests treat as private. */
export async function forbiddenHost(host = '127.0.9.9') {
  const contacts = [];
  const port = await listen(
    createServer((socket) => {
      contacts.push('tcp');
      socket.destroy();
    }),
    host,
  );
  const udp = createSocket('udp4').on('message', () => contacts.push('udp'));
  await new Promise((ready) => udp.bind(0, host, ready));
  onTestFinished(() => udp.close());
  return { contacts, host, port, tcp: `${host}:${port}`, udp: `${host}:${udp.address().port}` };
}

export const siteThatKeepsLoading = () =>
  serveSite({ '/': linksTo('/dead', '/app'), '/app': shell('fetch("/forever")'), '/forever': silent });
