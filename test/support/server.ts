// Runs servers and workers, and talks to them as a client does.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { expect, inject, onTestFinished, vi } from 'vitest';
import { serveCommand } from '../../src/cli/serve.ts';
import { configOf } from '../../src/cli/server-config.ts';
import { createToken, firstWorkspace } from '../../src/server/records/accounts/workspaces.ts';
import { startServer } from '../../src/server/server.ts';
import { openDatabase } from '../../src/server/store/open.ts';
import { linkproof, scratchFolder } from './command.ts';
import { newDatabase } from './postgres.ts';
import { reusedThreads } from './threads.ts';

export const DATABASES = ['SQLite', 'PostgreSQL'];
export const SECRET = 'a secret that only the tests use';
export const PASSWORD = 'plums and quinces';

const ALLOW_LOOPBACK = ['--allow-network', '127.0.0.0/8'];
const CHEAP_HASH = { N: 16, r: 8, p: 1 };

/** Resolves to what `check` returns, once that is truthy and it does not throw. A long wait asks less often. */
export async function until(check) {
  for (const began = Date.now(); ; await sleep(Math.min(20 + (Date.now() - began) / 8, 200))) {
    try {
      return (await check()) || expect.fail(`Still waiting for ${check}`);
    } catch (error) {
      if (Date.now() - began > 45_000) throw error;
    }
  }
}

/** An installation, empty unless it copies SQLite's `files` or PostgreSQL's `template`: the flags and variables that name it. */
export async function newStorage(database = 'SQLite', { clusterUrl = undefined, files = {}, template = undefined } = {}) {
  const data = scratchFolder(files);
  if (database === 'SQLite') return { data, args: ['--data', data], env: {} };
  const url = await newDatabase(clusterUrl ?? inject('postgres'), template);
  return { data, database: url, args: ['--database', url], env: { LINKPROOF_SECRET: SECRET } };
}

/**
 * `request` resolves to { status, headers, body }. The others expect success and resolve to the body.
 * A path without a leading slash is under /api/v1.
 */
export function client(origin, headers = {}) {
  async function request(method, path, body = undefined) {
    const response = await fetch(new URL(path, `${origin}/api/v1/`), {
      method,
      headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = Buffer.from(await response.arrayBuffer()).toString();
    return {
      status: response.status,
      headers: response.headers,
      body: /json/.test(response.headers.get('content-type')) ? JSON.parse(text) : text,
    };
  }
  const succeeding = (method) => async (path, body) => {
    const answer = await request(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
    return answer.body;
  };
  const api = {
    request,
    get: succeeding('GET'),
    post: succeeding('POST'),
    put: succeeding('PUT'),
    patch: succeeding('PATCH'),
    delete: succeeding('DELETE'),
    list: async (path) => (await api.get(path)).items,
    with: (more) => client(origin, { ...headers, ...more }),
    withToken: (token) => client(origin, { authorization: `Bearer ${token}` }),
    /** Resolves to the run once it has ended. */
    ended: (id) => until(() => api.get(`runs/${id}`).then((run) => run.finishedAt && run)),
    run: async (monitor) => api.ended((await api.post(`monitors/${monitor.id}/runs`)).id),
    /** Adds a monitor, and waits for its first run. */
    async monitor(url, { settings, ...fields } = {}) {
      const monitor = await api.post('monitors', { url, settings: { rate: 1000, ...settings }, ...fields });
      return { ...monitor, firstRun: await api.ended((monitor.activeRun ?? monitor.lastRun).id) };
    },
    findings: (monitor, query = '') => api.list(`monitors/${monitor.id}/findings?${query}`),
    /** Resolves once no alert is waiting to be sent. */
    delivered: () => until(async () => (await api.list('deliveries?state=pending')).length === 0),
  };
  return api;
}

/** What `linkproof token create` does, without the time that another process takes to start. */
async function administratorToken(db) {
  const fields = { userId: null, name: 'Command line', role: 'owner', admin: 1, createdAt: Date.now() };
  return (await createToken(db, { ...fields, workspaceId: await firstWorkspace(db, Date.now()) })).token;
}

/** Resolves once the command has printed its first line. */
async function startProcess(args, env) {
  const exited = linkproof(args, { env });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    exited.child[name].on('data', (text) => {
      output[name] += text;
    });
  }
  const failed = exited.then(({ stderr }) => Promise.reject(new Error(`The ${args[0]} command ended: ${stderr}`)));
  await Promise.race([new Promise((resolve) => exited.child.stdout.once('data', resolve)), failed]);
  return {
    output,
    child: exited.child,
    /** The whole lines of its log that have this message. */
    logged: (message) =>
      (output.stderr.match(/^\{.*\n/gm) ?? []).map((line) => JSON.parse(line)).filter(({ msg }) => msg === message),
    /** Resolves to { code, stdout, stderr }. */
    stop(signal = 'SIGTERM') {
      exited.child.kill(signal);
      return exited;
    },
  };
}

/** A worker until the test ends, which may reach loopback. */
export const work = (storage, region, args = [], env = {}) =>
  startProcess(['worker', ...storage.args, '--region', region, ...ALLOW_LOOPBACK, ...args], { ...storage.env, ...env });

/** Runs one statement in a PostgreSQL installation, and resolves to its rows. */
export async function query({ database }, text, values = []) {
  const connection = new pg.Client(database);
  await connection.connect();
  return (await connection.query(text, values).finally(() => connection.end())).rows;
}

/** Spares a test the wait for the locks of a killed process to run out. */
export async function expireLocks(storage) {
  if (!storage.database) return;
  await query(storage, "update bullmq.job set locked_until_ms = 0, stalled_marked = true where state = 'active'");
  await query(storage, "delete from bullmq.meta where field = 'stalled-check'");
}

/** What a server leaves after its first start. */
async function firstStart(database) {
  const server = await serve({ storage: await newStorage(database), token: 'none' });
  await server.stop();
  const { data, database: url } = server.storage;
  await inDatabase({ storage: server.storage }, (db) => db.deleteFrom('workers').execute());
  if (url) return { template: new URL(url).pathname.slice(1) };
  return { files: Object.fromEntries(['linkproof.db', 'secret'].map((name) => [name, readFileSync(join(data, name))])) };
}

const firstStarts = {};

/** A copy of a new installation, which saves the migrations and the making of its key. */
async function migratedStorage(database) {
  firstStarts[database] ??= firstStart(database);
  return newStorage(database, await firstStarts[database]);
}

function withClients(server) {
  const stranger = client(server.url);
  return { ...server, stranger, api: stranger.withToken(server.token) };
}

/** The config that `linkproof serve` reads from these flags and variables. */
function readConfig(args, env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const config = configOf(serveCommand().parse(args, { from: 'user' }));
  vi.unstubAllEnvs();
  return config;
}

/**
 * A server in this process, until the test ends. It may reach loopback unless `args` are given. `env` takes only the
 * variables that stand for flags. Give an earlier server's `storage` and `token` to start it again.
 *
 * Write to its database through `db`. A second SQLite connection in this thread would block the first one's transaction.
 */
export async function serve({ database = 'SQLite', storage, token, args = ALLOW_LOOPBACK, env = {} } = {}) {
  storage ??= await migratedStorage(database);
  const config = readConfig(['--port', '0', '--log-level', 'silent', ...storage.args, ...args], { ...storage.env, ...env });
  const server = await startServer({ ...config, passwordCost: CHEAP_HASH, engineThreads: reusedThreads });
  let stopped = null;
  function stop(signal = undefined) {
    if (signal) throw new Error('Only serveProcess() takes a signal.');
    stopped ??= server.stop();
    return stopped;
  }
  onTestFinished(() => stop());
  const { db } = server.context;
  token ??= await administratorToken(db);
  return withClients({ url: server.url, storage, token, setupToken: server.setupLink?.split('#')[1], db, stop });
}

/** The built `linkproof serve`, which takes a second to start. For tests of its output, signals or environment. */
export async function serveProcess({ database = 'SQLite', storage, token, args = ALLOW_LOOPBACK, env = {} } = {}) {
  storage ??= await newStorage(database);
  const running = await startProcess(['serve', '--port', '0', ...storage.args, ...args], { ...storage.env, ...env });
  const { stdout } = running.output;
  token ??= await inDatabase({ storage }, administratorToken);
  return withClients({
    ...running,
    url: stdout.match(/http:\S+/)[0],
    storage,
    token,
    setupToken: stdout.match(/\/setup#(\S+)/)?.[1],
  });
}

/** For what the API cannot do, such as letting days pass. */
export async function inDatabase(server, work) {
  if (server.db) return work(server.db);
  const db = await openDatabase(server.storage);
  return work(db).finally(() => db.destroy());
}

/** A client with the cookie that a sign-in route answered with. */
export async function signedIn(server, path, body) {
  const answer = await server.stranger.request('POST', path, body);
  expect(answer.status, JSON.stringify(answer.body)).toBe(200);
  const cookie = answer.headers.get('set-cookie').split(';')[0];
  return { ...client(server.url, { cookie, 'x-csrf-token': answer.body.csrfToken }), cookie, session: answer.body };
}
