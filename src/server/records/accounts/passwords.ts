import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import type { ScryptCost } from '../../store/config.ts';

/** 32 MB a hash. The cost is stored with it, so that it can be raised. */
const COST: ScryptCost = { N: 2 ** 15, r: 8, p: 3 };

function derive(password: string, salt: string, cost: ScryptCost): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { ...cost, maxmem: 256 * cost.N * cost.r };
    scrypt(password.normalize('NFKC'), salt, 32, options, (error, key) => (error ? reject(error) : resolve(key)));
  });
}

export async function hashPassword(password: string, cost: ScryptCost = COST): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return ['scrypt', cost.N, cost.r, cost.p, salt, (await derive(password, salt, cost)).toString('hex')].join('$');
}

/** Takes as long without a hash, so that timing does not reveal who has an account. */
export async function passwordMatches(password: string, hash: string | undefined, cost?: ScryptCost): Promise<boolean> {
  if (!hash) return hashPassword(password, cost).then(() => false);
  const [, N, r, p, salt = '', key = ''] = hash.split('$');
  return timingSafeEqual(await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) }), Buffer.from(key, 'hex'));
}
