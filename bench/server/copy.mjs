// Multiplies one real monitor and its history in the database, which is far quicker than a thousand crawls.
import { join } from 'node:path';
import Database from 'libsql';
import pg from 'pg';

const IDS = ['id', 'monitorId', 'lastRunId', 'findingId', 'pageId', 'incidentId'];

async function connect({ data, database }) {
  if (database) {
    const client = new pg.Client(database);
    await client.connect();
    return { query: async (sql) => (await client.query(sql)).rows, close: () => client.end() };
  }
  const file = new Database(join(data, 'linkproof.db'));
  return { query: (sql) => (sql.startsWith('select') ? file.prepare(sql).all() : file.exec(sql)), close: () => file.close() };
}

export async function copyMonitor(storage, monitorId, copies) {
  const { query, close } = await connect(storage);
  const numbers = `with recursive copy(n) as (select 1 union all select n + 1 from copy where n < ${copies})`;
  for (const table of ['monitors', 'runs', 'links', 'findings', 'refs', 'incidents', 'deliveries']) {
    const columns = Object.keys((await query(`select * from ${table} limit 1`))[0]);
    const values = columns.map((name) => ([...IDS, 'name'].includes(name) ? `"${name}" || '-' || n` : `"${name}"`));
    const owner = table === 'monitors' ? 'id' : '"monitorId"';
    await query(
      `${numbers} insert into ${table} ("${columns.join('", "')}") select ${values} from copy, ${table} where ${owner} = '${monitorId}'`,
    );
  }
  // PostgreSQL would do this by itself within a minute.
  if (storage.database) await query('vacuum analyze');
  await close();
}
