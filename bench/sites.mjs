// The sites of the benchmark. Each `open(serve)` resolves to a start URL; `serve(handler)` listens on loopback.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';

const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.png': 'image/png',
  '.gif': 'image/gif',
  '.jpg': 'image/jpeg',
  '.svg': 'image/svg+xml',
};
const MISSING = { status: 404, type: 'text/html', body: '<title>Not found</title>' };
const PARAGRAPH =
  '<p>Grafting joins a shoot of one tree to the root of another, so that the fruit comes true and the tree stays small.</p>';

function answer(response, { status = 200, type, body, location }) {
  response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(body), ...(location && { location }) });
  response.end(body);
}

/** Real documentation from a Debian package, served from memory. */
function manual(folder, debianPackage) {
  const root = join('/usr/share/doc', folder);
  const cache = new Map();
  const load = (path) => {
    const file = join(root, decodeURIComponent(path), path.endsWith('/') ? 'index.html' : '');
    if (!existsSync(file)) return MISSING;
    if (statSync(file).isDirectory()) return { ...MISSING, status: 301, location: `${path}/` };
    return { type: TYPES[extname(file)] ?? 'application/octet-stream', body: readFileSync(file) };
  };
  const handler = (request, response) => {
    const { pathname } = new URL(`http://site${request.url}`);
    if (!cache.has(pathname)) cache.set(pathname, load(pathname));
    // The files never change, so one tag does for all.
    if (cache.get(pathname).status === undefined) response.setHeader('etag', '"1"');
    if (request.headers['if-none-match']) response.writeHead(304).end();
    else answer(response, cache.get(pathname));
  };
  return { lacks: existsSync(join(root, 'index.html')) ? undefined : debianPackage, open: (serve) => serve(handler) };
}

/** A tree of `size` pages. Each has a menu of 20, 10 children, 10 links across, a picture, and `outward(n)`. */
function tree(size, outward = () => [], footer = '') {
  const range = (from, count) => Array.from({ length: count }, (_, i) => from + i);
  return (request, response) => {
    if (request.url.endsWith('.png')) return answer(response, { type: 'image/png', body: 'png' });
    const n = request.url === '/' ? 0 : Number(/^\/page-(\d+)$/.exec(request.url)?.[1]);
    if (!(n < size)) return answer(response, MISSING);
    const across = range(1, 10).map((step) => 1 + ((Math.imul(n + step, 40_503) >>> 0) % (n + 1)));
    const pages = [...range(1, 20), ...range(n * 10 + 1, 10), ...across].filter((other) => other < size);
    const links = [...pages.map((other) => `/page-${other}`), ...outward(n)].map(
      (href) => `<li><a href="${href}">Read on</a></li>`,
    );
    const body = `<!doctype html><title>Page ${n}</title><h1>Page ${n}</h1>${PARAGRAPH.repeat(9)}<ul>${links.join('\n')}</ul><img src="/${n}.png">${footer}`;
    answer(response, { type: 'text/html; charset=utf-8', body });
  };
}

/** Such a tree, with 50 dead links in the footer of every page. */
export function footerSite(size) {
  const links = Array.from({ length: 50 }, (_, n) => `<a href="/retired-${n}">Service ${n}</a>`);
  return tree(size, () => [], `<footer>${links.join('\n')}</footer>`);
}

/** A server with a few workers that each take `ms` for a request. The rest queue, as a visitor would have to. */
function withWorkers(workers, ms, handler, seen) {
  const freeAt = Array(workers).fill(0);
  let open = 0;
  return (request, response) => {
    const soonest = freeAt.indexOf(Math.min(...freeAt));
    freeAt[soonest] = Math.max(freeAt[soonest], performance.now()) + ms;
    seen.queue = Math.max(seen.queue, ++open - workers);
    setTimeout(() => {
      open--;
      handler(request, response);
    }, freeAt[soonest] - performance.now());
  };
}

async function distant(serve, seen) {
  const far = (_, response) => setTimeout(answer, 150, response, { type: 'text/html', body: `<title>Far</title>${PARAGRAPH}` });
  const others = await Promise.all(Array.from({ length: 100 }, () => serve(far)));
  return serve(
    withWorkers(
      32,
      50,
      tree(1000, (n) => [`${others[n % 100]}${n}`]),
      seen,
    ),
  );
}

export const MANUAL_FOLDER = '/usr/share/doc/python3.11/html';

export const SITES = {
  python: manual('python3.11/html', 'python3.11-doc'),
  postgresql: manual('postgresql-doc-15/html', 'postgresql-doc-15'),
  sqlite: manual('sqlite3', 'sqlite3-doc'),
  apache: manual('apache2-doc/manual', 'apache2-doc'),
  'large-10k': { open: (serve) => serve(tree(10_000)) },
  'large-100k': { open: (serve) => serve(tree(100_000)) },
  'large-1m': { onlyIfNamed: true, pages: 1_000_000, open: (serve) => serve(tree(1_000_000)) },
  distant: { external: true, open: distant },
  'small-host': { open: (serve, seen) => serve(withWorkers(4, 100, tree(100), seen)) },
};
