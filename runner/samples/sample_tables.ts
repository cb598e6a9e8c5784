import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Database, openDatabase } from "../duckdb/database.ts";
import { text } from "../duckdb/sql.ts";
import { type Relation, sparkType } from "../duckdb/types.ts";
import { type Definitions, type Uses, usesIn } from "./column_uses.ts";
import { declaredColumns } from "./declared_columns.ts";
import { readDelimited } from "./delimited_files.ts";
import { readJson } from "./json_files.ts";
import { readParquet } from "./parquet_files.ts";
import { queryOf, type Source } from "./reading.ts";
import { findSampleFiles, literalPath, type SampleFile, soleFileOf } from "./sample_files.ts";

export interface SampleTable extends Relation {
  /** Spark can read the file as it is. */
  readonly suitsSpark: boolean;
}

/** A data folder, of which each file is read when it is first needed, and only then. */
export interface SampleTables extends Disposable {
  readonly files: readonly SampleFile[];
  readonly database: Database;
  /** What may have been misread in the files loaded so far. */
  readonly warnings: readonly string[];
  load(file: SampleFile): Promise<SampleTable>;
}

const READERS = {
  parquet: readParquet,
  csv: readDelimited,
  tsv: readDelimited,
  json: readJson,
};

/** The `flowgroups` tell the types of columns, where a file does not. */
export async function openSampleTables(
  dataDir: string,
  flowgroups: Definitions = [],
): Promise<SampleTables> {
  const files = findSampleFiles(dataDir);
  const paths = files.flatMap(({ parts }) => parts);
  const database = await openDatabase([...paths, ...paths.map(literalPath)]);
  const shapes = flowgroups.flatMap(({ tables }) => tables ?? []);
  const shapesOf = Map.groupBy(shapes, ({ name }) => soleFileOf(name, files));
  const tables = new Map<SampleFile, Promise<SampleTable>>();
  const warnings: string[] = [];
  let uses: Uses | undefined;

  async function read(file: SampleFile, name: string): Promise<SampleTable> {
    try {
      return await createTable(name, {
        file,
        database,
        staging: `${name}_text`,
        declared: declaredColumns(shapesOf.get(file) ?? []),
        uses: (column) => (uses ??= usesIn(flowgroups.flatMap(({ actions }) => actions)))(column),
        warn: (message) => warnings.push(`In ${file.name}, ${message}.`),
      });
    } catch (cause) {
      throw new Error(`Cannot read ${file.name}: ${(cause as Error).message}`, { cause });
    }
  }

  return {
    files,
    database,
    warnings,
    load(file: SampleFile): Promise<SampleTable> {
      if (!tables.has(file)) tables.set(file, read(file, `sample_${tables.size}`));
      return tables.get(file)!;
    },
    [Symbol.dispose]: database[Symbol.dispose],
  };
}

async function createTable(name: string, source: Source): Promise<SampleTable> {
  const { file, database, staging } = source;
  if (!existsSync(file.path)) throw new Error("it is a link that leads nowhere");
  if (!file.format) {
    throw new Error("it is no CSV, TSV, JSON or Parquet file, nor a folder of Parquet files");
  }
  const reading = await READERS[file.format](source);
  await database.query(
    file.format === "parquet"
      ? `CREATE VIEW ${name} AS ${queryOf(reading)}`
      : `CREATE TABLE ${name} AS ${queryOf(reading)}; DROP TABLE ${staging}`,
  );
  const fields = reading.columns.map(({ name, type }) => ({ name, type }));
  return { sql: name, fields, suitsSpark: reading.suitsSpark ?? false };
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
  const lost = fields.find(({ type }) => JSON.stringify(type).includes('"kind":"opaque"'));
  if (lost) {
    throw new Error(
      `Spark needs a copy of ${file.name}, which cannot hold its ${sparkType(lost.type)} column ` +
        `${lost.name}. Give the table as Parquet that Spark wrote, under a plain name`,
    );
  }
  const path = join(samples.database.scratch, `${crypto.randomUUID()}.parquet`);
  await samples.database.query(`COPY (FROM ${sql}) TO ${text(path)}`);
  return { path, untyped };
}
