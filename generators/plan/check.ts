// What the query of every test type is made of.
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { claimName, nameParts } from "../../dsl/sql/names.ts";
import type { Dialect } from "./dialect.ts";

/** How many offending rows a report shows. */
export const SAMPLE_SIZE = 5;

export interface Expectation {
  readonly name: string;
  /** SQL over one row of the query. It is never NULL. */
  readonly condition: string;
  readonly action: DataTest["on_violation"];
}

/** A test type's SQL, before limits and reporting add to it. */
export interface Check {
  readonly query: string;
  readonly expectations: readonly Expectation[];
  /** A query for the rows at fault, whole, to show to the user. */
  readonly offenders: string;
  /** What follows FROM to give the rows of which a share is taken. */
  readonly checked?: string;
}

/**
 * The rows that a test reads. The filter sits in a subquery, so it sees only the source's columns.
 * Queries name the result `src` and qualify each column with that: unqualified, a missing column
 * such as `user` would resolve to a function, and pass.
 */
export function rowsOf(table: string, filter: string | undefined, sql: Dialect): string {
  const name = sql.table(table);
  return filter === undefined
    ? name
    : `(SELECT * FROM ${name} WHERE ${sql.condition(filter, name)})`;
}

export function qualified(
  alias: "src" | "ref",
  table: string,
  columns: readonly string[],
  sql: Dialect,
): string[] {
  return columns.map((column) => sql.column(column, table, alias));
}

/** Names for `columns` that Delta can store, unique among themselves and beside `ours`. */
export function outputNames(columns: readonly string[], ours: string, sql: Dialect): string[] {
  const taken = new Set([ours]);
  return columns.map((column) => {
    const name = nameParts(column).map(({ text }) => text).join("_").replace(
      /[^\p{L}\p{N}_]+/gu,
      "_",
    );
    return sql.identifier(claimName(name, taken));
  });
}

export function selectList(values: readonly string[], names: readonly string[]): string {
  return values.map((value, i) => value === `src.${names[i]}` ? value : `${value} AS ${names[i]}`)
    .join(", ");
}

/** The expectation of a query that returns only violations and says so in `is_violation`. */
export function noViolations(name: string, test: DataTest): Expectation[] {
  return [{ name, condition: "NOT is_violation", action: test.on_violation }];
}

/** A check whose `clauses`, after `FROM <source> AS src`, keep the violating rows. */
export function violatingRows(
  test: DataTest & { source: string; filter?: string },
  parts: { expectation: string; columns: readonly string[]; clauses: string },
  sql: Dialect,
): Check {
  const checked = `${rowsOf(test.source, test.filter, sql)} AS src`;
  const shown = selectList(
    qualified("src", test.source, parts.columns, sql),
    outputNames(parts.columns, "is_violation", sql),
  );
  const from = `FROM ${checked}\n${parts.clauses}`;
  return {
    query: `SELECT ${shown}, true AS is_violation\n${from}`,
    expectations: noViolations(parts.expectation, test),
    offenders: `SELECT src.*\n${from}`,
    checked,
  };
}

/** `count` is within `limit`, which may be a share of `total`. Nothing is divided, so nothing rounds. */
export function within(count: string, limit: number | string, total: string): string {
  if (typeof limit === "number") return `${count} <= ${limit}`;
  return `${count} * 100 <= ${total} * ${limit.slice(0, -1)}`;
}
