// Each folder in fixtures/ was written by a server of its schema version: its data folder, a backup, and what its API
// answered. They never change, and every later version has to give those answers. Their secrets guard nothing else.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { linkproof, scratchFolder } from '../support/command.ts';
import { DATABASES, newStorage, serve, signedIn } from '../support/server.ts';

describe.each(readdirSync(new URL('fixtures', import.meta.url)))('%s', (folder) => {
  const path = (name) => fileURLToPath(new URL(`fixtures/${folder}/${name}`, import.meta.url));
  const { token, email, password, answers } = JSON.parse(readFileSync(path('expected.json'), 'utf8'));

  async function expectWhole(storage) {
    const server = await serve({ storage, token, args: ['--keep-days', '36500'] });
    for (const [route, answer] of Object.entries(answers)) expect(await server.api.get(route), route).toMatchObject(answer);
    await signedIn(server, 'session', { email, password });
  }

  test('its SQLite database opens whole', async () => {
    const data = scratchFolder({
      'linkproof.db': gunzipSync(readFileSync(path('linkproof.db.gz'))),
      secret: readFileSync(path('secret')),
    });
    await expectWhole({ data, args: ['--data', data] });
  });

  test.each(DATABASES)('its backup is restored whole into %s', async (database) => {
    const storage = await newStorage(database);
    expect(await linkproof(['restore', path('linkproof.backup'), ...storage.args], storage)).toMatchObject({
      code: 0,
      stderr: '',
    });
    await expectWhole(storage);
  });
});
