// The sites of the server's benchmark, in a process of their own so that serving them does not delay the timed requests.
import http from 'node:http';

const PROSE =
  '<p>The orchard keeps forty kinds of apple, and its press runs from September until the first hard frost.</p>'.repeat(40);
const range = (count, item) => Array.from({ length: count }, (_, at) => item(at)).join('\n');
const link = (href) => `<a href="${href}">Read about ${href}</a>`;

/** 10,000 pages and as many images, with 30 links a page. */
function large(number) {
  const links = range(30, (at) => link(`/large/${(number * 10 + at * (at < 11 ? 1 : 331)) % 10_000}`));
  return `${links}<img src="/large/${number}.png" alt="Picture ${number}">`;
}

/** /dead/N/ leads to N dead links, 25 to a page. */
function dead(count, page) {
  if (page === '') return range(Math.ceil(count / 25), (at) => link(at));
  return range(Math.min(25, count - page * 25), (at) => link(`/missing/${page}/${at}`));
}

const server = http.createServer(({ url }, response) => {
  if (url.endsWith('.png')) return response.writeHead(200, { 'content-type': 'image/png' }).end('png');
  const [, site, first, second] = url.split('/');
  const body = site === 'large' ? large(Number(first)) : site === 'dead' ? dead(Number(first), second) : undefined;
  response.writeHead(body ? 200 : 404, { 'content-type': 'text/html' });
  response.end(body ? `<!doctype html><title>Orchard</title><h1>${url}</h1>${PROSE}${body}` : '<title>Not found</title>');
});
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('disconnect', () => process.exit());
