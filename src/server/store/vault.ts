// Credentials are encrypted with a random key. That key is stored in the database, itself encrypted with the operator's
// secret, so a restore can put it under another secret without touching any row.
import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../util/usage-error.ts';
import type { Storage } from './config.ts';
import { newToken } from './ids.ts';
import { readMeta } from './meta.ts';
import type { Db } from './schema/tables.ts';

export interface Vault {
  seal(value: unknown): string;
  open<Value>(sealed: string): Value;
}

function vaultOf(key: Buffer): Vault {
  return {
    seal(value: unknown): string {
      const iv = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', key, iv);
      const body = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
      return `v1.${Buffer.concat([iv, cipher.getAuthTag(), body]).toString('base64url')}`;
    },
    open<Value>(sealed: string): Value {
      const bytes = Buffer.from(sealed.slice('v1.'.length), 'base64url');
      const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12)).setAuthTag(bytes.subarray(12, 28));
      return JSON.parse(Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString());
    },
  };
}

export function encryptKey(key: Buffer, secret: string): string {
  const salt = randomBytes(16).toString('hex');
  return `${salt}:${vaultOf(scryptSync(secret, salt, 32)).seal(key.toString('hex'))}`;
}

/** Undefined when the secret is another one. */
export function decryptKey(locked: string, secret: string): Buffer | undefined {
  const [salt = '', sealed = ''] = locked.split(':');
  try {
    return Buffer.from(vaultOf(scryptSync(secret, salt, 32)).open<string>(sealed), 'hex');
  } catch {
    return undefined;
  }
}

const secretFile = (storage: Storage): string => join(storage.data, 'secret');

export function secretFromFile(storage: Storage): string | undefined {
  return !storage.database && existsSync(secretFile(storage)) ? readFileSync(secretFile(storage), 'utf8').trim() : undefined;
}

/** The operator's secret, or else the data folder's, which is made if there is none. */
export function secretFor(storage: Storage): string {
  const known = storage.secret ?? secretFromFile(storage);
  if (known) return known;
  if (storage.database) throw new UsageError('With PostgreSQL, set LINKPROOF_SECRET: it is the key for stored credentials.');
  const secret = newToken();
  writeFileSync(`${secretFile(storage)}.new`, `${secret}\n`, { mode: 0o600, flush: true });
  renameSync(`${secretFile(storage)}.new`, secretFile(storage));
  return secret;
}

export async function openVault(db: Db, storage: Storage): Promise<Vault> {
  if (!(await readMeta(db, 'key'))) {
    const value = encryptKey(randomBytes(32), secretFor(storage));
    await db
      .insertInto('meta')
      .values({ id: 'key', value })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  const secret = storage.secret ?? secretFromFile(storage);
  const key = secret && decryptKey((await readMeta(db, 'key')) as string, secret);
  if (key) return vaultOf(key);
  throw new UsageError(
    `The stored credentials are locked with ${secret ? 'another' : 'a'} secret. Set LINKPROOF_SECRET to the one that this database was made with.`,
  );
}
