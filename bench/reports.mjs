// What each report and each kind of baseline costs for a site with dead links in its footer. See docs/performance.md.
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { measure } from './measure.mjs';
import { footerSite } from './sites.mjs';
import { CLI } from './tools.mjs';

const { values } = parseArgs({ options: { pages: { type: 'string', default: '20000' }, only: { type: 'string', default: '' } } });
const scratch = mkdtempSync(join(tmpdir(), 'linkproof-bench-'));
const PIPE_BYTES_A_MS = 20_000;

const FORMATS = ['text', 'markdown', 'html', 'github', 'junit', 'sarif', 'baseline', 'json', 'csv'];
const RUNS = [
  ...FORMATS.map((format) => ({ name: format, args: ['-f', format, '-o', format], file: format })),
  ...['json', 'csv'].map((format) => ({ name: `${format}, to a slow pipe`, args: ['-f', format] })),
  ...['baseline', 'json'].flatMap((format) => [
    { name: `reading ${format}`, args: ['--baseline', format] },
    { name: `reading and updating ${format}`, args: ['--baseline', format, '-f', format, '-o', format], file: format },
  ]),
];

async function readSlowly(stream) {
  let printed = 0;
  for await (const chunk of stream) {
    printed += chunk.length;
    await sleep(chunk.length / PIPE_BYTES_A_MS);
  }
  return printed;
}

async function costOf(url, { args, file }) {
  const command = [process.execPath, CLI, 'check', url, '--no-external', ...args];
  const { code, output, cpu, megabytes } = await measure(command, { cwd: scratch, read: readSlowly });
  const expected = args.includes('--baseline') ? 0 : 2;
  if (code !== expected) throw new Error(`linkproof ${args.join(' ')} exited with ${code}, not ${expected}.`);
  return { cpu, megabytes, bytes: file ? statSync(join(scratch, file)).size : output };
}

const sizeOf = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${Math.round(bytes / 1e6)} MB`);

const server = createServer(footerSite(Number(values.pages)));
try {
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  console.log('| Report | CPU of the whole check | Peak memory | Output |\n|---|--:|--:|--:|');
  for (const run of RUNS.filter(({ name }) => name.includes(values.only))) {
    const { cpu, megabytes, bytes } = await costOf(`http://127.0.0.1:${server.address().port}/`, run);
    console.log(`| ${run.name} | ${cpu.toFixed(cpu < 5 ? 2 : 1)} s | ${Math.round(megabytes)} MB | ${sizeOf(bytes)} |`);
  }
} finally {
  server.close();
  rmSync(scratch, { recursive: true, force: true });
}
