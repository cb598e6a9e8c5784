// Parquet stays where it is: a table is a view of its files.
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import { quoted } from "../../dsl/source/diagnostic.ts";
import type { Database } from "../duckdb/database.ts";
import { text, textList } from "../duckdb/sql.ts";
import { asMoment, isFloating, isMoment, sparkType, type SqlType } from "../duckdb/types.ts";
import { converted } from "./conversions.ts";
import { isShared, type StoredField, typeOfColumn } from "./parquet_types.ts";
import { partitionsOf } from "./partitions.ts";
import type { Reading, Source } from "./reading.ts";
import { isParquet, literalPath } from "./sample_files.ts";

/** What the files' footers say. */
interface Footers {
  /** The columns of timestamps in Spark's old encoding. */
  readonly int96: readonly string[];
  readonly untyped: readonly string[];
  readonly hasNanoseconds: boolean;
  readonly stored?: readonly StoredField[];
  /** Spark wrote early dates in the Julian calendar, as Databricks does by default. */
  readonly isJulian: boolean;
}

export async function readParquet({ file, database, declared }: Source): Promise<Reading> {
  if (existsSync(join(file.path, "_delta_log"))) {
    throw new Error("a Delta table keeps deleted rows in its files. Export it as plain Parquet");
  }
  const stray = file.parts.find((part) => !isParquet(part));
  if (stray) throw new Error(`${relative(file.path, stray)} is not a Parquet file`);

  const paths = textList(file.parts.map(literalPath));
  // Parquet's statistics leave out NaN, so by default a filter can skip the rows that hold it.
  const scan = `read_parquet(${paths}, hive_partitioning = false, can_have_nan = true)`;
  const footers = await readFooters(paths, database);
  const { names, types } = await database.query(`FROM ${scan} LIMIT 0`);

  const columns = await Array.fromAsync(names, async (name, i) => {
    let type = typeOfColumn(types[i], footers.stored?.find((field) => field.name === name));
    if (footers.untyped.includes(name)) type = "void";
    if (type === "timestamp_ntz" && footers.int96.includes(name)) type = "timestamp";
    let value = `c${i}`;
    if (type === "timestamp" && String(types[i]) === "TIMESTAMP") value = asMoment(value, type);
    // DuckDB would answer `max` from those statistics, with a NaN that no row holds.
    if (isFloating(type)) value = `${value} * 1`;
    if (isMoment(type) && footers.isJulian) value = withoutEarlyDates(value, type, name);
    if (sparkType(type) === "variant" && await hasJsonNull(name, i, scan, paths, database)) {
      value = `coalesce(${value}::VARCHAR, ${refusal(name, "a VARIANT null")})`;
    }
    return { name, type, value };
  });

  const partitions = partitionsOf(file);
  let suitsSpark = types.every(isShared) && !footers.hasNanoseconds &&
    file.parts.every((part) =>
      /^([^\\/]+=[^\\/]*[\\/]?)*$|^\.\.$/.test(relative(file.path, dirname(part)))
    );
  for (const { name, type: guessed, values } of partitions) {
    const wanted = declared.get(name.toLowerCase())?.type;
    const type = wanted ?? guessed;
    suitsSpark &&= sparkType(type) === sparkType(guessed);
    const written = `[${values.map((value) => value === null ? "NULL" : text(value))}]::VARCHAR[]`;
    const each = converted("v", type, { declaredFor: wanted && name });
    const value = `list_transform(${written}, lambda v: ${each})[file_index::BIGINT + 1]`;
    // The folder's value wins over a column of the same name in the files.
    const twin = names.findIndex((other) => other.toLowerCase() === name.toLowerCase());
    columns[twin < 0 ? columns.length : twin] = { name, type, value };
  }
  return { from: `${scan} AS t(${names.map((_, i) => `c${i}`)})`, columns, suitsSpark };
}

async function readFooters(paths: string, database: Database): Promise<Footers> {
  const { rows: [[layouts, int96, untyped, hasNanoseconds, digits, schemas, isJulian]] } =
    await database.query<[string, string[], string[], boolean, string, string[], boolean]>(`
      FROM (
        SELECT count(DISTINCT layout), any_value(int96), any_value(untyped), bool_or(nanoseconds),
          max(digits)
        FROM (
          SELECT
            list((name, duckdb_type) ORDER BY column_id) FILTER (column_id > 0) AS layout,
            coalesce(list(name) FILTER (type = 'INT96'), []) AS int96,
            coalesce(list(name) FILTER (logical_type = 'NullType()'), []) AS untyped,
            bool_or(logical_type LIKE '%NANOS=Nano%') AS nanoseconds,
            max(precision) AS digits
          FROM parquet_schema(${paths}) GROUP BY file_name)
      ), (
        SELECT
          coalesce(list(DISTINCT decode(value))
            FILTER (key = 'org.apache.spark.sql.parquet.row.metadata'), []),
          count(*) FILTER (key::VARCHAR LIKE 'org.apache.spark.legacy%') > 0
        FROM parquet_kv_metadata(${paths}) WHERE key::VARCHAR LIKE 'org.apache.spark.%')`);
  const stored = schemas.map((schema): StoredField[] => JSON.parse(schema).fields);
  const collations = new Set(
    schemas.map((schema) => String(schema.match(/"__COLLATIONS":{.*?}/g))),
  );
  // DuckDB would cast every part to the types of the first.
  if (Number(layouts) > 1 || collations.size > 1) {
    throw new Error("its files differ in their columns or types");
  }
  if (Number(digits) > DECIMAL_DIGITS) {
    throw new Error(`it has a decimal of ${digits} digits, more than Spark allows`);
  }
  return { int96, untyped, hasNanoseconds, stored: stored[0], isJulian };
}

/** An error for the queries that read the value, and for no others. */
function refusal(column: string, what: string): string {
  const message = `The embedded engine cannot read ${what}, which the column ${quoted(column)} ` +
    "holds. Use --engine spark";
  return `error(${text(message)})`;
}

/** The calendars agree on dates from 1582, and the time zones on times from 1900. */
function withoutEarlyDates(value: string, type: SqlType, column: string): string {
  const since = type === "date" ? "1582-10-15" : "1900-01-01";
  const refused = refusal(column, `a Julian date before ${since}`);
  return `CASE WHEN ${value} < '${since}' THEN ${refused} ELSE ${value} END`;
}

/** To Spark, a VARIANT that holds JSON's null is a value. DuckDB takes it for NULL. */
async function hasJsonNull(
  column: string,
  index: number,
  scan: string,
  paths: string,
  database: Database,
): Promise<boolean> {
  const { rows: [[found, stored]] } = await database.query(`
    SELECT count(*) FILTER (#${index + 1} IS NULL), (
      SELECT sum(stats_null_count) FROM parquet_metadata(${paths})
      WHERE path_in_schema = ${text(`${column}, metadata`)}
    ) FROM ${scan}`);
  return Number(found) > Number(stored);
}
