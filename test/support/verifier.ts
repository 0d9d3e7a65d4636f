import { linksTo, page, serveSite } from './site.ts';
import { inDatabase } from './storage.ts';
import { until } from './until.ts';

export const serveOther = (routes, host = '127.0.0.2') => serveSite(routes, { host });
export const siteCiting = (other, paths) => serveSite({ '/': linksTo(...paths.map((path) => other.origin + path)) });
export const numberedPaths = (count) => Array.from({ length: count }, (_, at) => `/${at}`);

/** Answers after a moment, and knows the most requests that it has had at once. */
export function slowPage(ms) {
  let active = 0;
  const handler = (request, response) => {
    handler.most = Math.max(handler.most ?? 0, ++active);
    setTimeout(() => {
      active--;
      page()(request, response);
    }, ms);
  };
  return handler;
}

export const ageAnswers = (server, ms) =>
  inDatabase(server, (db) =>
    db
      .updateTable('answers')
      .set((eb) => ({ checkedAt: eb('checkedAt', '-', ms), wantedSince: 0 }))
      .execute(),
  );

export async function newWorkspace(api, name = 'Neighbour') {
  const { id } = await api.post('workspaces', { name });
  const { token } = await api.with({ 'x-workspace': id }).post('tokens', { name, role: 'owner' });
  return Object.assign(api.withToken(token), { id, token });
}

/** Resolves to the credits once no run holds any, having checked that the ledger explains them. */
export async function settledCredits(api, expect) {
  const ledger = () => api.list('credits/ledger?limit=500');
  await until(async () => {
    const entries = await ledger();
    const runs = (kind) => new Set(entries.filter((entry) => entry.kind === kind).map(({ runId }) => runId)).size;
    return runs('reserve') === runs('charge') && (await api.get('credits')).reserved === 0;
  });
  const [credits, entries] = [await api.get('credits'), await ledger()];
  expect(entries.reduce((sum, { amount }) => sum + amount, 0)).toBe(credits.balance);
  return { ...credits, charges: entries.filter(({ kind }) => kind === 'charge').map(({ amount }) => 0 - amount) };
}
