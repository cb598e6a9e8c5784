// Parquet stays where it is: a table is a view of its files.
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import { isParquet, type SampleFile } from "./sample_files.ts";
import type { Database, DriverType } from "../duckdb/database.ts";
import { textList } from "../duckdb/sql.ts";
import { asMoment, decimal, type Relation, type SqlType } from "../duckdb/types.ts";

/** What Spark reads from Parquet as well, by DuckDB's name for it. */
const SHARED_TYPES: Readonly<Record<string, SqlType>> = {
  BOOLEAN: "boolean",
  TINYINT: "tinyint",
  SMALLINT: "smallint",
  INTEGER: "int",
  BIGINT: "bigint",
  UTINYINT: "smallint",
  USMALLINT: "int",
  UINTEGER: "bigint",
  UBIGINT: decimal(20, 0),
  FLOAT: "float",
  DOUBLE: "double",
  VARCHAR: "string",
  BLOB: "binary",
  DATE: "date",
  TIMESTAMP: "timestamp_ntz",
  "TIMESTAMP WITH TIME ZONE": "timestamp",
};

export interface ParquetRows extends Relation {
  /** Given the same path, Spark finds the same types and values. */
  readonly suitsSpark: boolean;
}

export async function readParquet(file: SampleFile, database: Database): Promise<ParquetRows> {
  if (existsSync(join(file.path, "_delta_log"))) {
    throw new Error("a Delta table keeps deleted rows in its files. Export it as plain Parquet");
  }
  const stray = file.parts.find((part) => !isParquet(part));
  if (stray) throw new Error(`${relative(file.path, stray)} is not a Parquet file`);

  const parts = textList(file.parts);
  const { rows: [[layouts, legacyTimestamps, hasNanoseconds, digits]] } = await database.query<
    [string, string[], boolean, string]
  >(`
    SELECT count(DISTINCT layout), any_value(legacy), bool_or(nanoseconds), max(digits) FROM (
      SELECT
        list((name, duckdb_type) ORDER BY column_id) FILTER (column_id > 0) AS layout,
        coalesce(list(name) FILTER (type = 'INT96'), []) AS legacy,
        bool_or(logical_type LIKE '%NANOS=Nano%') AS nanoseconds,
        max(precision) AS digits
      FROM parquet_schema(${parts}) GROUP BY file_name)`);
  // DuckDB would cast every part to the types of the first.
  if (Number(layouts) > 1) throw new Error("its files differ in their columns or types");
  if (Number(digits) > DECIMAL_DIGITS) {
    throw new Error(`it has a decimal of ${digits} digits, more than Spark allows`);
  }

  const isPartitioned = file.parts.some((part) => ![part, dirname(part)].includes(file.path));
  // DuckDB takes a `key=value` folder above the table for a partition too.
  const above = isPartitioned && file.path.match(/[^\\/=]+(?==[^=]*?[\\/])/g) || [];
  // Parquet's statistics leave out NaN, so by default a filter can skip the rows that hold it.
  const sql = `(SELECT COLUMNS(lambda name: name NOT IN ${textList(above)})
    FROM read_parquet(${parts}, hive_partitioning = ${isPartitioned}, can_have_nan = true))`;
  const { names, types } = await database.query(`FROM ${sql} LIMIT 0`);
  let suitsSpark = !isPartitioned && !hasNanoseconds;

  function typeOf(type: DriverType, name: string): SqlType {
    const { width, scale, keyType, valueType, entryNames, entryTypes } = type;
    if (width !== undefined) return decimal(width, scale!);
    if (keyType) {
      return { kind: "map", key: typeOf(keyType, "key"), value: typeOf(valueType!, "value") };
    }
    if (valueType) return { kind: "array", element: typeOf(valueType, "element") };
    if (entryNames) {
      const fields = entryNames.map((name, i) => ({ name, type: typeOf(entryTypes![i], name) }));
      return { kind: "struct", fields };
    }
    const spelling = String(type);
    if (spelling === "TIMESTAMP" && legacyTimestamps.includes(name)) return "timestamp";
    suitsSpark &&= spelling in SHARED_TYPES;
    return SHARED_TYPES[spelling] ?? (spelling === "TIMESTAMP_NS" ? "timestamp_ntz" : "string");
  }

  const fields = names.map((name, i) => ({ name, type: typeOf(types[i], name) }));
  const columns = fields.map(({ type }, i) =>
    type === "timestamp" && String(types[i]) === "TIMESTAMP"
      ? asMoment(`#${i + 1}`, type)
      : `#${i + 1}`
  );
  return { sql: `(SELECT ${columns} FROM ${sql})`, fields, suitsSpark };
}
