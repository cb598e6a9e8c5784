// Spark SQL as DuckDB SQL that gives the same rows, or else an error.
//
// Much looks alike in both dialects, though `arr[0]`, `7 / 2.0` or `'10' > 9` mean something else in
// each. So every name is resolved and every expression typed as Spark would, and what is not known
// to agree is refused.
import { identifier } from "../duckdb/sql.ts";
import type { Relation } from "../duckdb/types.ts";
import { describedBy } from "./catalog.ts";
import { expression } from "./expression.ts";
import { clauseOver, type Enclosing } from "./from.ts";
import { condition } from "./functions/logic.ts";
import { parseCondition, parseStatement } from "./parser/queries.ts";
import { query } from "./query.ts";
import { type Attribute, nameOf, refuseRepeatedNames } from "./scope.ts";

export type Catalog = Pick<Enclosing, "table" | "fieldsIfAny">;

export interface Translatable {
  /** The names that it may ask the catalog for, among them those that its WITH defines. */
  readonly tables: readonly string[];
  /** The relation has its `fields` in order, under other names. */
  translate(catalog: Catalog): Relation;
}

/** How many times longer than a whole query one of its expressions may become. */
const MAX_GROWTH = 2000;

export function prepare(sql: string): Translatable {
  const statement = parseStatement(sql);
  const described = statement.selects.map(describedBy).filter((path) => path !== undefined);
  return {
    tables: [...new Set([...statement.tables, ...described].map(nameOf))],
    translate(catalog: Catalog): Relation {
      const rows = query(statement.query, outermost(catalog, sql));
      refuseRepeatedNames(rows.fields.map(({ name }) => name));
      return rows;
    },
  };
}

function outermost(catalog: Catalog, sql: string): Enclosing {
  let count = 0;
  return {
    ...catalog,
    room: MAX_GROWTH * (sql.length + 100),
    commonTables: new Map(),
    outer: [],
    newName: () => identifier(`#${++count}`),
    query,
  };
}

// OLD
export type Tables = (name: string) => Relation;
export function tablesIn(sql: string, kind: "query" | "condition"): readonly string[] {
  return prepare(kind === "query" ? sql : `SELECT 1 WHERE ${sql}`).tables;
}
export function translateQuery(sql: string, table: Tables): Relation {
  const rows = prepare(sql).translate({ table, fieldsIfAny: () => [] });
  const columns = rows.fields.map(({ name }, i) => `#${i + 1} AS ${identifier(name)}`);
  return { sql: `(SELECT ${columns.join(", ")} FROM ${rows.sql})`, fields: rows.fields };
}
export function translateCondition(
  sql: string,
  columns: readonly Attribute[],
  table: Tables,
): string {
  const enclosing = outermost({ table, fieldsIfAny: () => [] }, sql);
  return `(${condition(expression(parseCondition(sql), clauseOver(columns, enclosing))).sql})`;
}
