// The only module that loads DuckDB.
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
      Closable & {
        connect(): Promise<Closable & { runAndReadAll(sql: string): Promise<Reader> }>;
      }
    >;
  };
}

interface Closable {
  closeSync(): void;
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
  query<Row = unknown[]>(sql: string): Promise<Result<Row>>;
}

/** An in-memory database that can reach no file but `paths` and those in `folders`. */
export async function openDatabase(
  paths: readonly string[],
  folders: readonly string[] = [],
): Promise<Database> {
  const { DuckDBInstance }: Driver = await import(PACKAGE);
  const spillDir = Deno.makeTempDirSync({ prefix: "plumbline_" });
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    memory_limit: "1500MB",
    temp_directory: spillDir,
  });
  const connection = await instance.connect();
  await connection.runAndReadAll(`
    SET TimeZone = 'UTC';
    SET Calendar = 'gregorian';
    SET allowed_paths = ${textList(paths)};
    SET allowed_directories = ${textList(folders)};
    SET enable_external_access = false;
    SET lock_configuration = true`);
  return {
    async query<Row>(sql: string): Promise<Result<Row>> {
      const reader = await connection.runAndReadAll(sql).catch((cause: Error) => {
        throw new Error(plainMessage(cause), { cause });
      });
      const rows = reader.getRowsJson() as Row[];
      return { names: reader.columnNames(), types: reader.columnTypes(), rows };
    },
    [Symbol.dispose](): void {
      connection.closeSync();
      instance.closeSync();
      Deno.removeSync(spillDir, { recursive: true });
    },
  };
}

/** DuckDB goes on to quote our SQL and suggest its own options, which are no help to a user. */
function plainMessage({ message }: Error): string {
  return message.replace(/^[\w ]+ Error: /, "")
    .split(/\n+(?:LINE \d|Possible |The search space|Use "SET|Either add)|\s*Try auto-detecting/)[0]
    .trim().replace(/\s*\n\s*/g, "; ");
}
