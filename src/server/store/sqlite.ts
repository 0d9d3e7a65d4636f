// Kysely's own SQLite driver has one connection, so a large run's transaction would hold up every request.
// This one reads on a second connection, and lets the event loop turn between the statements of a transaction.
import { setImmediate } from 'node:timers/promises';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type TransactionSettings,
} from 'kysely';
import Database from 'libsql';
import pLimit from 'p-limit';

const CACHED_STATEMENTS = 200;

const isBusy = (error: unknown): boolean => String((error as { code?: string }).code).startsWith('SQLITE_BUSY');

interface Handle {
  database: Database.Database;
  execute<Row>(query: CompiledQuery): QueryResult<Row>;
}

/** When two processes enable WAL on a new file at once, SQLite fails one of them without waiting. */
function enableWal(database: Database.Database, tries = 100): void {
  try {
    database.exec('pragma journal_mode = wal');
  } catch (error) {
    if (!isBusy(error) || tries === 0) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    enableWal(database, tries - 1);
  }
}

function openHandle(path: string): Handle {
  const database = new Database(path);
  enableWal(database);
  database.exec('pragma busy_timeout = 30000; pragma synchronous = full; pragma foreign_keys = on; pragma cache_size = -32000');
  // libsql frees a statement only when it is collected, which is late.
  const statements = new Map<string, Database.Statement>();
  return {
    database,
    execute<Row>({ sql, parameters }: CompiledQuery): QueryResult<Row> {
      // Binding anything else aborts the process.
      if (parameters.some((value) => value !== null && typeof value !== 'string' && typeof value !== 'number')) {
        throw new TypeError('Only text, numbers and null can be stored.');
      }
      const statement = statements.get(sql) ?? database.prepare(sql);
      statements.delete(sql);
      const result = statement.reader
        ? { rows: statement.all(parameters) as Row[] }
        : { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
      statements.set(sql, statement);
      if (statements.size > CACHED_STATEMENTS) statements.delete(statements.keys().next().value as string);
      return result;
    },
  };
}

interface Session extends DatabaseConnection {
  /** Present during a transaction. */
  release?: () => void;
}

function sqliteDriver(path: string): Driver {
  const writer = openHandle(path);
  const reader = openHandle(path);
  const writerLock = pLimit(1);

  /** Resolves to the function that releases the lock. */
  const takeWriter = (): Promise<() => void> =>
    new Promise((granted) => void writerLock(() => new Promise<void>((release) => granted(release))));

  async function finish(session: Session, statement: string): Promise<void> {
    // SQLite ends a transaction by itself on some errors, such as a full disk. As a query, a failed commit reaches Kysely's log.
    if (statement === 'commit' || writer.database.inTransaction) await session.executeQuery(CompiledQuery.raw(statement));
    session.release?.();
    session.release = undefined;
  }

  async function execute<Row>(session: Session, query: CompiledQuery): Promise<QueryResult<Row>> {
    if (session.release) return setImmediate().then(() => writer.execute(query));
    if (query.query.kind === 'SelectQueryNode') return reader.execute(query);
    return writerLock(() => writer.execute<Row>(query));
  }

  return {
    async init(): Promise<void> {},
    async acquireConnection(): Promise<Session> {
      const session: Session = {
        executeQuery: (query) => execute(session, query),
        streamQuery: () => {
          throw new Error('Read large results a page at a time.');
        },
      };
      return session;
    },
    async beginTransaction(session: Session, { accessMode }: TransactionSettings): Promise<void> {
      session.release = await takeWriter();
      writer.database.exec(accessMode === 'read only' ? 'begin' : 'begin immediate');
    },
    commitTransaction: async (session: Session) => finish(session, 'commit'),
    rollbackTransaction: async (session: Session) => finish(session, 'rollback'),
    releaseConnection: async (session: Session) => session.release?.(),
    async destroy(): Promise<void> {
      await takeWriter();
      // Leaves everything in the one file, unless another process is using it.
      writer.database.exec('pragma busy_timeout = 0; pragma wal_checkpoint(truncate)');
      reader.database.close();
      writer.database.close();
    },
  };
}

export const sqliteDialect = (path: string): Dialect => ({
  createDriver: () => sqliteDriver(path),
  createAdapter: () => new SqliteAdapter(),
  createQueryCompiler: () => new SqliteQueryCompiler(),
  createIntrospector: (db) => new SqliteIntrospector(db),
});

/** Takes a lock that ends with the process, however that ends. Undefined when another process has it. */
export function takeLock(path: string): (() => void) | undefined {
  const database = new Database(path);
  try {
    database.exec('pragma journal_mode = off; begin exclusive');
    return () => database.close();
  } catch (error) {
    database.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}
