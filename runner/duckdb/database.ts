// The only module that loads DuckDB.
import { scratchFolder } from "../scratch.ts";
import { textList } from "./sql.ts";

// Deno downloads whatever a literal specifier names, even for users who never run a test.
const PACKAGE = ["npm:@duckdb/node-api", "1.5.6-r.1"].join("@");

/** A column's type, as the driver describes it. Which properties it has depends on the type. */
export interface DriverType {
  readonly width?: number;
  readonly scale?: number;
  readonly keyType?: DriverType;
  readonly valueType?: DriverType;
  readonly entryNames?: readonly string[];
  readonly entryTypes?: readonly DriverType[];
  toString(): string;
}

interface Driver {
  DuckDBInstance: {
    create(path: string, options: Record<string, string>): Promise<
      Closable & { connect(): Promise<Connection> }
    >;
  };
}

interface Closable {
  closeSync(): void;
}

interface Connection extends Closable {
  runAndReadAll(sql: string): Promise<Reader>;
}

interface Reader {
  columnNames(): string[];
  columnTypes(): DriverType[];
  getRowsJson(): unknown[][];
}

export interface Result<Row> {
  readonly names: string[];
  readonly types: DriverType[];
  /** As JSON values, in which a BIGINT is text. */
  readonly rows: Row[];
}

export interface Database extends Disposable {
  /** A temporary folder that queries may read and write. */
  readonly scratch: string;
  /** Several may run at once, each on a connection of its own. */
  query<Row = unknown[]>(sql: string): Promise<Result<Row>>;
}

/** An in-memory database that can reach no file but `paths` and those in `folders`. */
export async function openDatabase(
  paths: readonly string[],
  folders: readonly string[] = [],
): Promise<Database> {
  const { DuckDBInstance }: Driver = await import(PACKAGE);
  const scratch = scratchFolder();
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    memory_limit: "1500MB",
    temp_directory: scratch.path,
  });
  const idle: Connection[] = [];

  async function connect(): Promise<Connection> {
    const connection = await instance.connect();
    // Otherwise a filter holds back the few rows that it finds, and LIMIT reads the whole table.
    await connection.runAndReadAll("SET enable_caching_operators = false");
    return connection;
  }

  async function query<Row>(sql: string): Promise<Result<Row>> {
    const connection = idle.pop() ?? await connect();
    try {
      const reader = await connection.runAndReadAll(sql);
      const rows = reader.getRowsJson() as Row[];
      return { names: reader.columnNames(), types: reader.columnTypes(), rows };
    } catch (cause) {
      throw new Error(plainMessage(cause as Error), { cause });
    } finally {
      idle.push(connection);
    }
  }

  await query(`
    SET GLOBAL TimeZone = 'UTC';
    SET GLOBAL Calendar = 'gregorian';
    SET allowed_paths = ${textList(paths)};
    SET allowed_directories = ${textList([scratch.path, ...folders])};
    SET allowed_configs = ['enable_caching_operators'];
    SET enable_external_access = false;
    SET lock_configuration = true`);
  return {
    scratch: scratch.path,
    query,
    [Symbol.dispose](): void {
      for (const connection of idle) connection.closeSync();
      instance.closeSync();
      scratch[Symbol.dispose]();
    },
  };
}

/** DuckDB goes on to quote our SQL and suggest its own options, which are no help to a user. */
function plainMessage({ message }: Error): string {
  return message.replace(/^[\w ]+ Error: |(?<=JSON) in file ".*?"/g, "")
    .split(/\n+(?:LINE \d|Possible |The search space|Use "SET|Either add)|\s*Try auto-detecting/)[0]
    .trim().replace(/\s*\n\s*/g, "; ");
}
