// What the reader of each format takes and gives.
import { repeatedName } from "../../dsl/sql/names.ts";
import { quoted } from "../../dsl/source/diagnostic.ts";
import type { Database } from "../duckdb/database.ts";
import { identifier } from "../duckdb/sql.ts";
import { duckdbType, type Field } from "../duckdb/types.ts";
import type { Uses } from "./column_uses.ts";
import type { Declared } from "./declared_columns.ts";
import type { SampleFile } from "./sample_files.ts";

export interface Source {
  readonly file: SampleFile;
  readonly database: Database;
  /** The name of a table for the reader's own use. */
  readonly staging: string;
  readonly declared: Declared;
  readonly uses: Uses;
  warn(message: string): void;
}

export interface Column extends Field {
  /** As SQL. */
  readonly value: string;
}

export interface Reading {
  /** What follows FROM. */
  readonly from: string;
  readonly columns: readonly Column[];
  /** Given the same path, Spark finds the same types and values. */
  readonly suitsSpark?: boolean;
}

export function queryOf({ from, columns }: Reading): string {
  checkNames(columns.map(({ name }) => name));
  const selected = columns.map(({ name, type, value }) =>
    `CAST(${value} AS ${duckdbType(type)}) AS ${identifier(name)}`
  );
  return `SELECT ${selected.join(", ")} FROM ${from}`;
}

export function checkNames(columns: readonly string[]): void {
  const names = columns.map((name) => name.toLowerCase());
  if (names.includes("")) throw new Error("it has a column without a name");
  const repeated = repeatedName(names);
  if (repeated !== undefined) throw new Error(`it has two columns named ${quoted(repeated)}`);
}
