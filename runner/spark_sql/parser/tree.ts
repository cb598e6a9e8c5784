// A Spark query as data. Operators are calls, under their symbol or Spark's name for them.
import type { SqlType } from "../../duckdb/types.ts";

export type Expression =
  | { readonly kind: "name"; readonly path: readonly string[] }
  | { readonly kind: "constant"; readonly value: string | boolean | null }
  | { readonly kind: "number"; readonly text: string }
  /** The text is pairs of an amount and a unit. */
  | { readonly kind: "interval"; readonly text: string }
  | { readonly kind: "cast" | "try_cast"; readonly value: Expression; readonly to: SqlType }
  | { readonly kind: "field"; readonly struct: Expression; readonly name: string }
  | { readonly kind: "and" | "or"; readonly operands: readonly Expression[] }
  | { readonly kind: "subquery" | "exists"; readonly query: QueryTree }
  | { readonly kind: "member"; readonly value: Expression; readonly query: QueryTree }
  | { readonly kind: "lambda"; readonly parameters: readonly string[]; readonly body: Expression }
  | { readonly kind: "alias"; readonly value: Expression; readonly names: readonly string[] }
  | Star
  | CaseWhen
  | FunctionCall;

export interface Star {
  readonly kind: "star";
  readonly qualifier: readonly string[];
  readonly except: readonly (readonly string[])[];
}

export interface CaseWhen {
  readonly kind: "case";
  readonly operand?: Expression;
  readonly branches: readonly { readonly when: Expression; readonly then: Expression }[];
  readonly otherwise: Expression;
}

export interface FunctionCall {
  readonly kind: "call";
  /** In lower case. */
  readonly name: string;
  readonly args: readonly Expression[];
  readonly isDistinct?: boolean;
  readonly ignoresNulls?: boolean;
  readonly filter?: Expression;
  /** A window, or its name. */
  readonly over?: Window | string;
}

export interface Window {
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly SortKey[];
  readonly frame?: { readonly unit: string; readonly edges: readonly FrameEdge[] };
}

export interface FrameEdge {
  /** PRECEDING, FOLLOWING or CURRENT ROW, in lower case. */
  readonly side: string;
  /** Absent if it is unbounded. */
  readonly distance?: Expression;
}

export interface SortKey {
  readonly value: Expression;
  readonly isDescending: boolean;
  readonly hasNullsFirst: boolean;
}

export interface QueryTree {
  readonly kind: "query";
  readonly definitions: readonly { readonly alias: Alias; readonly query: QueryTree }[];
  readonly body: QueryBody;
  readonly orderBy: readonly SortKey[];
  readonly limit?: Expression;
  readonly offset?: Expression;
}

export type QueryBody = QueryTree | Select | SetOperation | InlineRows;

export interface Select {
  readonly kind: "select";
  readonly isDistinct?: boolean;
  readonly items: readonly Expression[];
  readonly from?: FromItem;
  readonly where?: Expression;
  readonly groupBy?: readonly Expression[] | "all";
  readonly having?: Expression;
  /** By lower-case name. */
  readonly windows?: ReadonlyMap<string, Window | string>;
  readonly qualify?: Expression;
}

export interface SetOperation {
  readonly kind: "set";
  /** Such as UNION ALL. */
  readonly operator: string;
  readonly sides: readonly QueryBody[];
}

export interface InlineRows {
  readonly kind: "values";
  readonly rows: readonly (readonly Expression[])[];
}

export interface Alias {
  readonly name: string;
  readonly columns: readonly string[];
}

/** What follows FROM. */
export type FromItem =
  | { readonly kind: "table"; readonly path: readonly string[]; readonly alias?: Alias }
  | { readonly kind: "derived"; readonly body: QueryBody; readonly alias?: Alias }
  | Generated
  | Join;

/** The rows that a function such as `explode` makes, of each row on its left. */
export interface Generated {
  readonly kind: "generated";
  readonly left?: FromItem;
  readonly call: FunctionCall;
  readonly alias?: Alias;
}

export interface Join {
  readonly kind: "join";
  readonly type: "INNER" | "LEFT" | "RIGHT" | "FULL" | "SEMI" | "ANTI";
  readonly left: FromItem;
  readonly right: FromItem;
  readonly on?: Expression;
  readonly using: readonly string[];
}

export const NULL: Expression = { kind: "constant", value: null };
export const STAR: Star = { kind: "star", qualifier: [], except: [] };

export function callOf(name: string, ...args: Expression[]): FunctionCall {
  return { kind: "call", name, args };
}

/** The values of a row such as `(a, b)`, or the one value that is no row. */
export function membersOf(row: Expression): readonly Expression[] {
  return row.kind === "call" && row.name === "struct" ? row.args : [row];
}

/** The conditions that must all hold. */
export function conjunctsOf(condition: Expression): readonly Expression[] {
  return condition.kind === "and" ? condition.operands.flatMap(conjunctsOf) : [condition];
}
