import { join } from "node:path";
import { quoted } from "../../dsl/source/diagnostic.ts";
import { findSampleFiles, MissingTable, type SampleFile, sampleFileOf } from "./sample_files.ts";
import { type Database, openDatabase } from "../duckdb/database.ts";
import { readParquet } from "./parquet_files.ts";
import { identifier, text } from "../duckdb/sql.ts";
import { readDelimited, readJsonLines } from "./text_files.ts";
import { duckdbType, type Relation } from "../duckdb/types.ts";

export interface SampleTable extends Relation {
  /** Spark can read the file as it is. */
  readonly suitsSpark: boolean;
}

/** A data folder, of which each file is read when it is first needed, and only then. */
export interface SampleTables extends Disposable {
  readonly files: readonly SampleFile[];
  readonly database: Database;
  load(file: SampleFile): Promise<SampleTable>;
}

/** What a flowgroup declares of a table. */
interface TableShape {
  readonly name: string;
  readonly columns: Readonly<Record<string, string | null>>;
}

export async function openSampleTables(
  dataDir: string,
  _declared: readonly TableShape[] = [],
): Promise<SampleTables> {
  const files = findSampleFiles(dataDir);
  const database = await openDatabase(files.flatMap(({ parts }) => parts));
  const tables = new Map<SampleFile, Promise<SampleTable>>();
  return {
    files,
    database,
    load(file: SampleFile): Promise<SampleTable> {
      const table = tables.get(file) ??
        createTable(file, `sample_${tables.size}`, database).catch((cause: Error) => {
          throw new Error(`Cannot read ${file.name}: ${cause.message}`, { cause });
        });
      tables.set(file, table);
      return table;
    },
    [Symbol.dispose]: database[Symbol.dispose],
  };
}

async function createTable(
  file: SampleFile,
  name: string,
  database: Database,
): Promise<SampleTable> {
  if (file.format === "parquet") {
    const rows = await readParquet(file, database);
    await database.query(`CREATE VIEW ${name} AS ${typedRows(rows)}`);
    return { ...rows, sql: name };
  }
  const read = file.format === "jsonl" ? readJsonLines : readDelimited;
  const rows = await read(file, `${name}_text`, database);
  await database.query(`CREATE TABLE ${name} AS ${typedRows(rows)}; DROP TABLE ${name}_text`);
  return { sql: name, fields: rows.fields, suitsSpark: false };
}

function typedRows({ sql, fields }: Relation): string {
  const names = fields.map(({ name }) => name.toLowerCase());
  const repeated = names.find((name, i) => names.indexOf(name) !== i);
  if (repeated !== undefined) throw new Error(`it has two columns named ${quoted(repeated)}`);
  const columns = fields.map(({ name, type }, i) =>
    `CAST(#${i + 1} AS ${duckdbType(type)}) AS ${identifier(name)}`
  );
  return `SELECT ${columns.join(", ")} FROM ${sql}`;
}

export interface SparkParquet {
  /** Stays until `samples` is disposed of. */
  readonly path: string;
  /** The columns without a value, which Spark must take for untyped NULLs. */
  readonly untyped: readonly string[];
}

/** Parquet in which Spark finds the types and values that DuckDB does. Each call writes a copy. */
export async function parquetForSpark(
  samples: SampleTables,
  file: SampleFile,
): Promise<SparkParquet> {
  const { sql, fields, suitsSpark } = await samples.load(file);
  const untyped = fields.filter(({ type }) => type === "void").map(({ name }) => name);
  // Spark takes a path for a glob, and passes over names that start with an underscore.
  if (suitsSpark && !/[[\]{}*?]/.test(file.path) && !file.name.startsWith("_")) {
    return { path: file.path, untyped };
  }
  const path = join(samples.database.scratch, `${crypto.randomUUID()}.parquet`);
  await samples.database.query(`COPY (FROM ${sql}) TO ${text(path)}`);
  return { path, untyped };
}

type Exported = { path: string } | { error: string; isMissing: boolean };

/** For each table, Parquet in which Spark finds the types and values that DuckDB does. */
export async function exportParquet(
  dataDir: string,
  tableNames: readonly string[],
  scratchDir: string,
): Promise<Record<string, Exported>> {
  using samples = await openSampleTables(dataDir);
  const paths = new Map<SampleFile, string>();

  async function pathOf(file: SampleFile): Promise<string> {
    const { path } = await parquetForSpark(samples, file);
    if (path === file.path) return path;
    const copy = join(scratchDir, `${paths.size}.parquet`);
    Deno.copyFileSync(path, copy);
    return copy;
  }

  const exported = new Map<string, Exported>();
  for (const name of tableNames) {
    try {
      const file = sampleFileOf(name, samples.files);
      paths.set(file, paths.get(file) ?? await pathOf(file));
      exported.set(name, { path: paths.get(file)! });
    } catch (error) {
      exported.set(name, {
        error: (error as Error).message,
        isMissing: error instanceof MissingTable,
      });
    }
  }
  return Object.fromEntries(exported);
}
