// Multiplies one real monitor and its history in the database, which is far quicker than a thousand crawls.

const IDS = ['id', 'monitorId', 'lastRunId', 'findingId', 'pageId', 'incidentId'];

export async function copyMonitor(query, monitorId, copies) {
  const numbers = `with recursive copy(n) as (select 1 union all select n + 1 from copy where n < ${copies})`;
  for (const table of ['monitors', 'runs', 'links', 'findings', 'refs', 'incidents', 'deliveries']) {
    const columns = Object.keys((await query(`select * from ${table} limit 1`))[0]);
    const values = columns.map((name) => ([...IDS, 'name'].includes(name) ? `"${name}" || '-' || n` : `"${name}"`));
    const owner = table === 'monitors' ? 'id' : '"monitorId"';
    await query(
      `${numbers} insert into ${table} ("${columns.join('", "')}") select ${values} from copy, ${table} where ${owner} = '${monitorId}'`,
    );
  }
}
