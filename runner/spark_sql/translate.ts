// Users' Spark SQL as DuckDB SQL that gives the same rows, or else an error.
//
// The parser's own translation keeps whatever looks alike in both dialects, though `arr[0]`,
// `7 / 2.0` or `'10' > 9` mean something else in each. So only its tree is used: every name is
// resolved and every expression typed as Spark would, and what is not known to agree is refused.
import { quoted } from "../../dsl/source/diagnostic.ts";
import { identifier } from "../duckdb/sql.ts";
import type { Relation } from "../duckdb/types.ts";
import { condition } from "./expression.ts";
import { tableName } from "./from.ts";
import { type Node, parseCondition, parseQuery } from "./parser.ts";
import { contextOf, type Environment, query } from "./query.ts";
import { type Column, sameName } from "./scope.ts";

export type Tables = (name: string) => Relation;

/** The names that the SQL reads from, among them those that its WITH defines. */
export function tablesIn(sql: string, kind: "query" | "condition"): string[] {
  const search = (node: Node): string[] =>
    Object.entries(node).flatMap(([key, child]) => {
      if (typeof child !== "object" || child === null) return [];
      return key === "table" && "catalog" in child ? [tableName(child)] : search(child);
    });
  return search(kind === "query" ? parseQuery(sql) : parseCondition(sql));
}

export function translateQuery(sql: string, table: Tables): Relation {
  const rows = query(parseQuery(sql), environmentOf(table));
  const columns = rows.fields.map(({ name }, i) => {
    if (rows.fields.slice(0, i).some((earlier) => sameName(earlier.name, name))) {
      throw new Error(
        `The query returns two columns named ${quoted(name)}, which no table can hold`,
      );
    }
    return `#${i + 1} AS ${identifier(name)}`;
  });
  return { sql: `(SELECT ${columns.join(", ")} FROM ${rows.sql})`, fields: rows.fields };
}

export function translateCondition(sql: string, columns: readonly Column[], table: Tables): string {
  return `(${condition(parseCondition(sql), contextOf([columns], environmentOf(table)))})`;
}

function environmentOf(table: Tables): Environment {
  let count = 0;
  return {
    table,
    commonTables: new Map(),
    outer: [],
    newName: (stem = "") => identifier(`${stem}#${++count}`),
  };
}
