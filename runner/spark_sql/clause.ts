import type { Relation } from "../duckdb/types.ts";
import type { Expression, QueryTree, Select } from "./parser/tree.ts";
import type { Attribute, Scope } from "./scope.ts";
import type { TypedSql } from "./value.ts";

/** The part of a query in which an expression stands. */
export interface SqlClause {
  readonly scope: Scope;
  /** The columns of FROM: what `*` means, and all that an aggregate or window may name. */
  readonly inputs: readonly Attribute[];
  /** The columns that a subquery may use in its WHERE. */
  readonly shared: readonly Attribute[];
  readonly windows?: Select["windows"];
  /** Gathers the aggregates of the SELECT, where the clause may have any. */
  readonly aggregates?: Expression[];
  /** Gathers what Spark computes before it reads a row, and so fails on even if there is none. */
  readonly constants: string[];
  /** The longest SQL that an expression may become. */
  readonly room: number;
  /** Translates a nested query, whose columns come out under the names of its `fields`. */
  subquery(query: QueryTree, shared: readonly Attribute[]): Relation;
  exists(query: QueryTree, shared: readonly Attribute[]): TypedSql;
}
