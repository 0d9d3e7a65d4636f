// Runs Linkproof beside the peers that are on PATH, on sites that it serves itself. See docs/performance.md.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { measure, median } from './measure.mjs';
import { MANUAL_FOLDER, SITES } from './sites.mjs';
import { CACHE, CLI, TOOLS } from './tools.mjs';

const list = (names) => ({
  type: 'string',
  default: Object.keys(names)
    .filter((name) => !names[name].onlyIfNamed)
    .join(),
});
const { values } = parseArgs({
  options: {
    sites: list(SITES),
    tools: list(TOOLS),
    runs: { type: 'string', default: '5' },
    limit: { type: 'string', default: '120' },
  },
});
const scratch = mkdtempSync(join(tmpdir(), 'linkproof-bench-'));
const timed = (command) => measure(command, { cwd: scratch, seconds: values.limit });
const works = (command) => spawnSync(command, ['--version']).status === 0;

function chosen(names, table) {
  const unknown = names.split(',').find((name) => !table[name]);
  if (unknown) throw new Error(`"${unknown}" is not one of: ${Object.keys(table).join(', ')}`);
  return names.split(',');
}

async function compare(name, site, tools) {
  const seen = { requests: 0, queue: 0, sockets: [] };
  const servers = [];
  const serve = async (handler) => {
    const server = createServer(handler)
      .on('request', () => seen.requests++)
      .on('connection', (socket) => seen.sockets.push(socket));
    servers.push(server);
    await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
    return `http://127.0.0.1:${server.address().port}/`;
  };
  const url = await site.open(serve, seen);
  rmSync(join(scratch, CACHE), { force: true });
  // The first run warms the server, and fills the cache. After it the tools take turns, so that a busy moment hits them alike.
  if (!site.onlyIfNamed) await timed(TOOLS['linkproof-again'](url, site));
  const results = new Map(tools.map((tool) => [tool, []]));
  for (let run = 0; run < values.runs; run++) {
    for (const [tool, runs] of results) {
      if (runs.includes(undefined)) continue;
      Object.assign(seen, { requests: 0, queue: 0, sockets: [] });
      const result = await timed(TOOLS[tool](url, site));
      runs.push(result && { ...result, ...seen, bytes: seen.sockets.reduce((sum, { bytesWritten }) => sum + bytesWritten, 0) });
    }
  }
  for (const server of servers) server.close().closeAllConnections();

  const of = (tool, figure) => median(results.get(tool).map((run) => run?.[figure]));
  for (const [tool, runs] of results) {
    const figures = () => [
      `${of(tool, 'wall').toFixed(2)} s`,
      (of(tool, 'wall') / of(tools[0], 'wall')).toFixed(2),
      `${of(tool, 'cpu').toFixed(2)} s`,
      `${Math.round(of(tool, 'megabytes'))} MB`,
      of(tool, 'requests'),
      `${(of(tool, 'bytes') / 1e6).toFixed(2)} MB`,
      of(tool, 'queue') || '',
    ];
    console.log(
      `| ${[name, tool, ...(runs.includes(undefined) ? [`over ${values.limit} s`, '', '', '', '', '', ''] : figures())].join(' | ')} |`,
    );
  }
}

function msOf(command, args) {
  const began = performance.now();
  spawnSync(command, args, { cwd: scratch, stdio: 'ignore', env: { PATH: process.env.PATH } });
  return performance.now() - began;
}

/** The time that this process takes to start another is taken off, since it would flatter the ratios. */
function startUp() {
  copyFileSync(new URL('../README.md', import.meta.url), join(scratch, 'README.md'));
  const timeOf = (...args) => median(Array.from({ length: 21 }, () => msOf(process.execPath, args) - msOf('true', [])));
  const bare = timeOf('-e', '0');
  console.log(`\nnode -e 0: ${Math.round(bare)} ms`);
  for (const args of ['--version', 'check README.md --offline']) {
    const ms = timeOf(CLI, ...args.split(' '));
    console.log(`linkproof ${args}: ${Math.round(ms)} ms, ${(ms / bare).toFixed(1)} times that`);
  }
}

async function folder() {
  const runs = [];
  while (runs.length < values.runs) runs.push(await timed([process.execPath, CLI, 'check', MANUAL_FOLDER, '--offline']));
  const [wall, cpu] = ['wall', 'cpu'].map((figure) => median(runs.map((run) => run?.[figure])).toFixed(2));
  console.log(`The Python manual as a folder: ${wall} s, and ${cpu} s of processor time`);
}

try {
  if (!works('/usr/bin/time')) throw new Error('The benchmark needs GNU time at /usr/bin/time.');
  const wanted = chosen(values.tools, TOOLS);
  const tools = wanted.filter((tool) => tool.startsWith('linkproof') || works(tool));
  for (const tool of wanted) if (!tools.includes(tool)) console.log(`Left out: ${tool} is not on PATH, or does not run.`);
  console.log(`Medians of ${values.runs} runs; Node ${process.version}, ${availableParallelism()} ${process.arch} cores.\n`);
  console.log(
    `| Site | Tool | Wall | Times ${tools[0]}'s | CPU | Peak memory | Requests | Received | Longest queue |\n|---|---|--:|--:|--:|--:|--:|--:|--:|`,
  );
  for (const name of chosen(values.sites, SITES)) {
    if (SITES[name].lacks) console.log(`| ${name} | left out: install ${SITES[name].lacks} | | | | | | | |`);
    else await compare(name, SITES[name], tools);
  }
  startUp();
  if (!SITES.python.lacks) await folder();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
