// What the server's benchmarks share: a new installation, its processes, and a client for its API.
import { execFileSync, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';
import pg from 'pg';
import { CLI } from '../tools.mjs';

export const MACHINE = `${cpus().length} cores, ${process.arch}, Node ${process.version}`;

export const stop = (child) => child.exitCode === null && !child.killed && child.kill() && once(child, 'exit');

/** Linux only. The two fields count in hundredths of a second. */
export function usageOf({ pid }) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
  return {
    seconds: (user + system) / 100,
    megabytes: Math.round(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1] / 1024),
  };
}

/** On SQLite, or in the empty PostgreSQL `database`. `call` goes to the server that was started last. */
export function newInstallation(database, moreEnv = {}) {
  const data = mkdtempSync(join(tmpdir(), 'linkproof-bench-'));
  const env = {
    LINKPROOF_DATA: data,
    LINKPROOF_DATABASE: database,
    LINKPROOF_SECRET: 'for the benchmark only',
    LINKPROOF_ALLOW_NETWORK: '127.0.0.1',
    LINKPROOF_LOG_LEVEL: 'error',
    LINKPROOF_PORT: '0',
    ...moreEnv,
  };
  const token = execFileSync(process.execPath, [CLI, 'token', 'create'], { env, encoding: 'utf8' }).trim();
  const children = [];
  let origin;

  async function start(command, ...args) {
    const child = spawn(process.execPath, [CLI, command, ...args], { env, stdio: ['ignore', 'pipe', 'inherit'] });
    children.push(child);
    const said = String(await once(child.stdout, 'data'));
    if (command === 'serve') [origin] = said.match(/http:\S+/);
    return Object.assign(child, { said });
  }

  /** Resolves to the origin of the sites in sites.mjs. */
  async function startSites() {
    const child = fork(new URL('./sites.mjs', import.meta.url));
    children.push(child);
    return `http://127.0.0.1:${(await once(child, 'message'))[0]}`;
  }

  async function call(path, body, method = body ? 'POST' : 'GET') {
    const response = await fetch(`${origin}/api/v1/${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  async function waitFor(path, isReady, everyMs = 200) {
    for (; ; await sleep(everyMs)) {
      const latest = await call(path);
      if (isReady(latest)) return latest;
    }
  }

  /** Goes straight to the database. Resolves to the rows of a `select`. */
  async function query(statement) {
    if (database) {
      const client = new pg.Client(database);
      await client.connect();
      return (await client.query(statement).finally(() => client.end())).rows;
    }
    const file = new Database(join(data, 'linkproof.db'));
    file.exec('pragma busy_timeout = 30000');
    const rows = statement.startsWith('select') ? file.prepare(statement).all() : file.exec(statement);
    file.close();
    return rows;
  }

  async function remove() {
    await Promise.all(children.map(stop));
    rmSync(data, { recursive: true, force: true });
  }

  const ended = (runId, everyMs) => waitFor(`runs/${runId}`, ({ finishedAt }) => finishedAt, everyMs);
  return { start, startSites, call, waitFor, ended, query, remove };
}
