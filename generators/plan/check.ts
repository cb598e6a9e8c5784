// A check: what a test demands, as data. The layouts and the engines turn it into queries.
import type { DataTest } from "../../dsl/model/model.gen.ts";
import type { Rows, Shapes, TableRows } from "./rows.ts";

export type Action = DataTest["on_violation"];

export interface Condition {
  /** The name of its expectation. */
  readonly name: string;
  readonly action: Action;
  /** SQL that is true of a violating row, and is never NULL. */
  readonly broken: string;
  /** Its expectation, where the specification or the user states one on the table's own columns. */
  readonly stated?: string;
}

/** Judges each row of a table, so all the row rules of one table can share a scan. */
export interface RowRule {
  readonly kind: "rows";
  readonly rows: TableRows;
  readonly conditions: readonly Condition[];
  /** The columns that show what is wrong. Unknown where the conditions are the user's SQL. */
  readonly columns?: readonly string[];
}

/** The aggregates of one table, by the names under which the condition sees them. */
export interface Side {
  readonly rows: TableRows;
  readonly measures: Readonly<Record<string, string>>;
}

/** Judges the measures of each group of a table, or of two tables side by side. */
export interface Aggregate {
  readonly kind: "aggregate";
  readonly sides: readonly [Side, Side?];
  readonly keys?: readonly string[];
  readonly conditions: readonly [Condition];
  /** Only groups that hold more than one row are judged, and this measure says how many. */
  readonly repeats?: { readonly measure: string; readonly skipsNulls: boolean };
  /** A table without rows is judged as one group whose measures are NULL. */
  readonly needsRow?: boolean;
}

/** Judges each row that a query returns. */
export interface Query {
  readonly kind: "query";
  readonly sql: string;
  /** A condition on the query's rows. */
  readonly filter?: string;
  readonly conditions: readonly Condition[];
  /** The rows that count as checked: the query's own, or a table's. */
  readonly checked?: "own" | Rows;
  /** The name under which the query returns each of the source's columns that it keeps. */
  readonly outputs?: ReadonlyMap<string, string>;
  /** The query is the user's, so its columns may have any name. */
  readonly isUsers?: boolean;
}

export type Check = RowRule | Aggregate | Query;

/** For each test type, the function from its model to its check. */
export type Checks = {
  [Test in DataTest as Test["test_type"]]: (test: Test, shapes: Shapes) => Check;
};

/** The one condition of a built-in type. Its expectation is named after the type by default. */
export function only(test: DataTest, broken: string, name: string = test.test_type): [Condition] {
  return [{ name, action: test.on_violation, broken }];
}
