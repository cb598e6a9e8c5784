import { type Constant, isNow } from "../../dsl/model/bounds.ts";
import { nameParts, sparkIdentifier, sparkName } from "../../dsl/sql/names.ts";
import { escapeVariables, parenthesized, sqlString } from "../../dsl/sql/text.ts";

/** How one engine spells the pieces of a query. Each piece means what it means on Spark. */
export interface Dialect {
  /** A column or struct path, as users write it, of the `table` that the query calls `alias`. */
  column(name: string, table: string, alias: string): string;
  /** One part of a name that Plumbline chose. */
  identifier(text: string): string;
  table(name: string): string;
  /** A query for a table's `column_name` and `full_data_type`. A missing table has no rows. */
  columnsOf(table: string): string;
  text(value: string): string;
  constant(value: Constant): string;
  /** One of Spark's functions. */
  call(name: "isnan" | "rlike" | "startswith" | "string" | "typeof", ...args: string[]): string;
  /** Compares values whose types only the data knows. */
  compare(left: string, operator: "=" | "<=" | ">=", right: string): string;
  /** Whether all the conditions are true. Never NULL. */
  allTrue(conditions: readonly string[]): string;
  /** `type` is DOUBLE, DATE, TIMESTAMP or DECIMAL(p, s). */
  tryCast(value: string, type: string): string;
  /** A user's Spark SQL condition, in parentheses, on what `table` or `subquery` gave. */
  condition(sql: string, rows: string): string;
  /** Likewise, where the rows no longer bear their table's name. */
  expectation(sql: string, rows: string): string;
  /** A user's Spark SQL query, in parentheses. */
  subquery(sql: string): string;
  /** A user's Spark SQL query, where it stands alone. */
  statement(sql: string): string;
}

export const spark: Dialect = {
  column: (name, _, alias) => `${alias}.${sparkName(name)}`,
  identifier: (text) => sparkIdentifier({ text, isQuoted: false }),
  table: sparkName,
  columnsOf(table: string): string {
    const parts = nameParts(table);
    // Unity Catalog stores these names in lower case.
    const [catalog, schema, name] = parts.map(({ text }) => sqlString(text.toLowerCase()));
    const catalogName = sparkIdentifier(parts[0]);
    return `SELECT column_name, full_data_type FROM ${catalogName}.information_schema.columns\n` +
      `WHERE table_catalog = ${catalog} AND table_schema = ${schema} AND table_name = ${name}`;
  },
  text: sqlString,
  constant(value: Constant): string {
    if (value.kind === "decimal" || isNow(value)) return value.text;
    return value.kind === "double"
      ? `${value.text}D`
      : `${value.kind.toUpperCase()} '${value.text}'`;
  },
  call: (name, ...args) => `${name}(${args.join(", ")})`,
  compare: (left, operator, right) => `${left} ${operator} ${right}`,
  allTrue: (conditions) => `coalesce(\n    ${conditions.join("\n    AND ")},\n    false)`,
  tryCast: (value, type) => `try_cast(${value} AS ${type})`,
  condition: (sql) => parenthesized(escapeVariables(sql)),
  expectation: (sql) => parenthesized(escapeVariables(sql)),
  subquery: (sql) => parenthesized(escapeVariables(sql)),
  statement: escapeVariables,
};
