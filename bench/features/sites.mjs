// The sites of bench/features.mjs. Each has one dead link, so that a run can be told from one that checked nothing.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const range = (count, item) => Array.from({ length: count }, (_, at) => item(at)).join('\n');
const PROSE = '<p>Die Quitte – „Cydonia oblonga“ – reift spät, und wird vor dem ersten Frost geerntet. Roh ist sie hart.</p>';
const DEAD = '<a href="/retired">Our old shop</a>';

/** For 127.0.0.1, and for every name under sites.localhost. */
export function makeCertificate(folder) {
  const [key, path] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const names = 'subjectAltName=IP:127.0.0.1,DNS:*.sites.localhost';
  const terms = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-days', '2', '-subj', '/CN=Benchmark'];
  execFileSync('openssl', ['req', '-x509', ...terms, '-addext', names, '-keyout', key, '-out', path], { stdio: 'ignore' });
  return { path, key: readFileSync(key), cert: readFileSync(path) };
}

/** Serves `pageAt(n)` at /n/, compressed and with an ETag, from memory. Any name with an ending is a small file. */
function site(size, pageAt) {
  const bodies = Array.from({ length: size }, (_, n) => gzipSync(`<!doctype html><meta charset="utf-8">${pageAt(n)}`));
  return ({ url, headers }, response) => {
    const body = bodies[url === '/' ? 0 : /^\/(\d+)\/$/.exec(url)?.[1]];
    const type = { jpg: 'image/jpeg', css: 'text/css', js: 'text/javascript' }[/\.(\w+)(?:\?|$)/.exec(url)?.[1]];
    if (type) response.writeHead(200, { 'content-type': type, 'content-length': 0 }).end();
    else if (!body) response.writeHead(404, { 'content-type': 'text/html' }).end('<title>Not found</title>');
    else if (headers['if-none-match']) response.writeHead(304, { etag: '"1"' }).end();
    else response.writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip', etag: '"1"' }).end(body);
  };
}

const childrenOf = (n, size) =>
  range(Math.max(0, Math.min(8, size - n * 8 - 1)), (at) => `<a href="/${n * 8 + at + 1}/">Weiter zu Teil ${at + 1}</a>`);

export const articles = (size) =>
  site(
    size,
    (
      n,
    ) => `<title>Quitten, Teil ${n}</title><nav>${range(Math.min(size, 12), (at) => `<a href="/${at}/#top-${at}">Teil ${at}</a>`)}</nav>
      <main><h1 id="top-${n}">Teil ${n}</h1>${PROSE.repeat(120)}${childrenOf(n, size)}${n ? '' : DEAD}</main>`,
  );

/** As a WordPress page builder writes them: 260 kB of styles, data, a menu of 300 and images in several sizes. */
export function cmsPages(size) {
  const head = `<link rel="https://api.w.org/" href="/wp-json/"><script src="/wp-includes/js/jquery.js?ver=3.7"></script>
    ${range(20, (at) => `<link rel='stylesheet' id='part-${at}-css' href='/wp-content/plugins/part-${at}.css?ver=6.1' media='all' />`)}
    <style>${range(900, (at) => `.element-${at} > .container{margin:0 ${at}px;color:var(--accent);transition:background .3s}`)}
    .hero{background:url(/wp-content/uploads/hero.jpg)}</style>
    <script id="builder-js-extra">var settings = ${JSON.stringify(Array(500).fill({ label: 'Schließen', template: '<div class="x"></div>' }))}</script>`;
  const item = (at) =>
    `<li id="menu-item-${at}" class="menu-item menu-item-type-post_type menu-item-object-page menu-item-${at}"><a href="/${at % size}/" class="menu-link"><span class="menu-text">Sorte ${at}</span></a></li>`;
  const menu = `<header class="site-header"><nav><ul class="menu">${range(30, (group) => `<li class="menu-item"><ul class="sub-menu">${range(10, (at) => item(group * 10 + at))}</ul></li>`)}</ul></nav></header>`;
  const image = (name) =>
    `<img loading="lazy" src="/uploads/${name}.jpg" srcset="/uploads/${name}.jpg 1200w, /uploads/${name}-300.jpg 300w" alt="Eine Quitte">`;
  const section = (n, at) =>
    `<section class="elementor-section" data-id="${at}"><div class="elementor-container"><div class="elementor-column" data-settings="{&quot;gap&quot;:1}"><div class="elementor-widget-wrap">${PROSE.repeat(8)}${at < 6 ? image(at ? at : `post-${n}`) : ''}</div></div></div></section>`;
  return site(
    size,
    (n) => `<title>Sorte ${n} – Obsthof</title>${head}<body class="single postid-${n + 1}">${menu}
      <article class="post-${n + 1} hentry"><h1>Sorte ${n}</h1><div class="entry-content">${range(70, (at) => section(n, at))}
      ${childrenOf(n, size)}${n ? '' : DEAD}</div></article>`,
  );
}

/** Four links to each of `hosts` names, on pages of 200, so that no host's links stand together. All are served on `port`. */
export function citations(hosts, port) {
  const pages = Math.ceil(hosts / 50);
  const cited = (at) =>
    `<a href="https://host-${at % hosts}.sites.localhost:${port}/${Math.floor(at / hosts)}/">Quelle ${at}</a>`;
  const links = (n) =>
    n ? range(200, (at) => cited((n - 1) * 200 + at)) : range(pages, (at) => `<a href="/${at + 1}/">Liste</a>`) + DEAD;
  return site(pages + 1, (n) => `<title>Quellen, Teil ${n}</title>${PROSE}${links(n)}`);
}

export const citedPages = () => site(4, (n) => `<title>Quitten, Teil ${n}</title><h1>Teil ${n}</h1>${PROSE.repeat(40)}`);

/** Its links are written by script. */
export const application = (size) =>
  site(size, (n) => {
    const html = `<h1>Teil ${n}</h1>${PROSE.repeat(5)}${childrenOf(n, size)}${n ? '' : DEAD}`;
    return `<title>Teil ${n}</title><div id="root"></div><script>root.innerHTML = ${JSON.stringify(html)}</script>`;
  });

/** Every /old/n has moved to /new/n. */
export function movedPages({ url }, response) {
  if (url.startsWith('/old/')) response.writeHead(301, { location: url.replace('old', 'new') }).end();
  else if (url.startsWith('/new/'))
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>Quitten</title>${PROSE}`);
  else response.writeHead(404).end();
}
