// The stored login, and calls to its server.
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { send } from '../../engine/net/send.ts';
import { webUrl } from '../../model/settings/values.ts';
import { describeFileError } from '../../util/file-errors.ts';
import { oneLine } from '../../util/plain-text.ts';
import { readText } from '../../util/read-text.ts';
import { UsageError } from '../../util/usage-error.ts';
import { loginPath } from './login-path.ts';

export const TOKEN = /^[\x21-\x7e]{1,500}$/;

const loginSchema = z.object({ version: z.literal(1), server: webUrl, token: z.string().check(z.regex(TOKEN)) });
export type Login = Omit<z.infer<typeof loginSchema>, 'version'>;

const TIMEOUT_MS = 8000;
const MOST_BYTES = 64 * 1024 * 1024;

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message would quote the text, and with it the token.
    return undefined;
  }
}

/** Undefined when the file cannot be read, or holds no login. */
export async function readLogin(): Promise<Login | undefined> {
  return loginSchema.safeParse(parseJson(await readText(loginPath(), 'the login', 1).catch(() => ''))).data;
}

/** Writes a new file and renames it, so that the token is never in a file that others can read. */
export async function saveLogin(login: Login): Promise<void> {
  const path = loginPath();
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(temporary, `${JSON.stringify({ version: 1, ...login })}\n`, { mode: 0o600, flag: 'wx', flush: true });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw new UsageError(`Cannot write ${path}: ${describeFileError(error)}.`);
  }
}

/** Calls the server's API. Rejects with a sentence for the user, which never holds the token. */
export async function call<Answer>(
  { server, token }: Login,
  path: string,
  body: unknown,
  schema: z.ZodMiniType<Answer>,
  signal?: AbortSignal,
): Promise<Answer> {
  const sent = await send({
    url: `${server}/api/v1/${path}`,
    method: body === undefined ? 'GET' : 'POST',
    headers: { authorization: `Bearer ${token}`, ...(body !== undefined && { 'content-type': 'application/json' }) },
    body: body === undefined ? undefined : JSON.stringify(body),
    trusted: [server],
    confidential: true,
    timeoutMs: TIMEOUT_MS,
    maxBytes: MOST_BYTES,
    signal,
  });
  if ('failure' in sent) throw new Error(sent.evidence);
  if (sent.status === 401) throw new Error('It does not know the token.');
  const content = parseJson(sent.text);
  const { data } = schema.safeParse(content);
  if (sent.status < 300 && data !== undefined) return data;
  const detail = z.object({ detail: z.string() }).safeParse(content).data?.detail;
  if (detail) throw new Error(oneLine(detail.replaceAll(token, '***')).slice(0, 200));
  throw new Error(`It answered ${sent.status}, and not as a Linkproof server of this version does.`);
}
