// Times each feature through the command, the library and the API, on a small and a large input. See docs/performance.md.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { FORMATS, writeFolder } from './features/files.mjs';
import { application, articles, citations, citedPages, cmsPages, makeCertificate, movedPages } from './features/sites.mjs';
import { measure } from './measure.mjs';
import { newInstallation, usageOf } from './server/installation.mjs';
import { CLI } from './tools.mjs';

const { values } = parseArgs({
  options: { only: { type: 'string', default: '' }, through: { type: 'string', default: 'command,library,api' } },
});
const scratch = mkdtempSync(join(tmpdir(), 'linkproof-bench-'));
const certificate = makeCertificate(scratch);
const LIBRARY = fileURLToPath(new URL('./features/library.mjs', import.meta.url));
const NETWORK = { allowNetwork: ['127.0.0.1'], caFile: certificate.path };
const servers = [];
let handshakes = 0;

async function serve(handler, secure = true) {
  const server = secure ? https.createServer(certificate, handler) : http.createServer(handler);
  servers.push(server.on('secureConnection', () => handshakes++));
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  return `${secure ? 'https' : 'http'}://127.0.0.1:${server.address().port}/`;
}

const onSite =
  (make, options = {}) =>
  async (size) => ({ target: await serve(make(size)), options: { ...NETWORK, ...options } });

function inFolder(ending, size, cited) {
  const folder = mkdtempSync(join(scratch, `${ending}-`));
  writeFolder(folder, ending, size, cited);
  return folder;
}

/** `open` gives what to check. A feature that `repeats` is timed on its second run. */
const FEATURES = [
  { name: 'TLS and gzip', unit: 'pages', sizes: [30, 5000], open: onSite(articles), api: true },
  {
    name: 'the same, remembered',
    unit: 'pages',
    sizes: [30, 5000],
    open: onSite(articles, { cache: 'links.cache' }),
    api: true,
    repeats: true,
  },
  { name: 'heavy CMS pages', unit: 'pages', sizes: [20, 1000], open: onSite(cmsPages), api: true },
  {
    name: 'four links to each host',
    unit: 'hosts',
    sizes: [50, 5000],
    api: true,
    open: async (hosts) => ({
      target: await serve(citations(hosts, new URL(await serve(citedPages())).port), false),
      options: NETWORK,
    }),
  },
  {
    name: 'render',
    unit: 'pages',
    sizes: [3, 60],
    api: true,
    open: async (size) => ({ target: await serve(application(size), false), options: { ...NETWORK, render: true } }),
  },
  ...Object.keys(FORMATS).map((ending) => ({
    name: `.${ending} files`,
    unit: 'files',
    sizes: [1, 3000],
    open: (size) => ({ target: inFolder(ending, size), options: { offline: true } }),
  })),
  {
    name: 'fix, a moved link in each',
    unit: 'files',
    sizes: [1, 3000],
    async open(size) {
      const origin = await serve(movedPages);
      return { target: inFolder('md', size, (n) => `${origin}old/${n}`), options: NETWORK, fixes: size };
    },
  },
];

const flagsOf = (options) =>
  Object.entries(options).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
    ...(value === true ? [] : [String(value)]),
  ]);

/** Under the smallest limit on open files that systems ship with. */
const node = (args, read) =>
  measure(['sh', '-c', 'ulimit -n 256 && exec "$@"', 'sh', process.execPath, ...args], { cwd: scratch, read });

async function fix({ target, options, fixes }) {
  const run = await node([CLI, 'fix', target, '--write', ...flagsOf(options)], text);
  if (run.output.match(/^\+.*\/new\//gm)?.length !== fixes) throw new Error(`fix said: ${run.output.slice(-300)}`);
  return run;
}

async function runMonitor({ target, options: { render } }, repeats) {
  const { start, call, ended, remove } = newInstallation(undefined, {
    NODE_EXTRA_CA_CERTS: certificate.path,
    PATH: process.env.PATH,
  });
  try {
    const server = await start('serve');
    const { id } = await call('monitors', { url: target, paused: true, settings: { rate: 1e6, render } });
    const run = async () => ended((await call(`monitors/${id}/runs`, {})).id, 50);
    if (repeats) await run();
    handshakes = 0;
    const began = performance.now();
    const { summary } = await run();
    return { wall: (performance.now() - began) / 1000, megabytes: usageOf(server).megabytes, output: summary };
  } finally {
    await remove();
  }
}

const INTERFACES = {
  async command(input) {
    if (input.fixes) return fix(input);
    const run = await node([CLI, 'check', input.target, '--format', 'json', ...flagsOf(input.options)], json);
    return { ...run, output: run.output.summary };
  },
  library: ({ target, options }) => node([LIBRARY, target, JSON.stringify(options)], json),
};

async function cellOf(through, input, { api, repeats }) {
  if (!values.through.includes(through) || (through === 'api' && !api) || (through === 'library' && input.fixes)) return '';
  rmSync(join(scratch, 'links.cache'), { force: true });
  if (repeats && through !== 'api') await INTERFACES[through](input);
  handshakes = 0;
  const { wall, megabytes, output } = await (through === 'api' ? runMonitor(input, repeats) : INTERFACES[through](input));
  if (!input.fixes && (output.broken !== 1 || output.unverified || !output.complete))
    throw new Error(`The ${through} did not find just the one dead link: ${JSON.stringify(output)}`);
  return `${wall.toFixed(2)} s, ${Math.round(megabytes)} MB${handshakes > 100 ? `, ${handshakes} handshakes` : ''}`;
}

try {
  console.log('| Feature | Input | Command | Library | API |\n|---|--:|--:|--:|--:|');
  for (const feature of FEATURES.filter(({ name }) => new RegExp(values.only).test(name)))
    for (const size of feature.sizes) {
      const input = await feature.open(size);
      const cells = [];
      for (const through of ['command', 'library', 'api']) cells.push(await cellOf(through, input, feature));
      console.log(`| ${[feature.name, `${size} ${size > 1 ? feature.unit : 'file'}`, ...cells].join(' | ')} |`);
      // An AsciiDoc file may be included by any other under the working folder, so those would be read too.
      if (input.target.startsWith(scratch)) rmSync(input.target, { recursive: true });
      for (const server of servers.splice(0)) server.close().closeAllConnections();
    }
} finally {
  for (const server of servers) server.close().closeAllConnections();
  rmSync(scratch, { recursive: true, force: true });
}
