import { text } from "../duckdb/sql.ts";
import { duckdbType, sparkType, type SqlType } from "../duckdb/types.ts";

/** DuckDB SQL that gives what a Spark expression gives, and the type that Spark gives it. */
export interface Value {
  /** Safe as an operand of any operator. */
  readonly sql: string;
  readonly type: SqlType;
  /** The value of a string or integer literal. */
  readonly literal?: string | bigint;
}

export function typed(sql: string, type: SqlType): Value {
  return { sql: `CAST(${sql} AS ${duckdbType(type)})`, type };
}

/** Hides a cast. DuckDB drops one that is compared with a constant, even if it can overflow. */
export function opaque({ sql, type }: Value): Value {
  return { sql: `least(${sql})`, type };
}

export function truth(sql: string): Value {
  return { sql: `(${sql})`, type: "boolean" };
}

export function stringLiteral(literal: string): Value {
  return { ...typed(text(literal), "string"), literal };
}

function refusal(construct: string): string {
  return `The embedded engine cannot promise Spark's result for ${construct}. Use --engine spark`;
}

/** Gives no verdict rather than one that may differ from Spark's. */
export function refuse(construct: string): never {
  throw new Error(refusal(construct));
}

export function refuseTypes(operation: string, operands: readonly Value[]): never {
  refuse(`${operation} on ${operands.map(({ type }) => sparkType(type)).join(" and ")}`);
}

/** `value`, unless a row for which the engines are known to differ stops the query. */
export function refusingRows(condition: string, construct: string, value: Value): Value {
  return failingRows(condition, text(refusal(construct)), value);
}

/** `value`, unless a row stops the query with `message`, which is SQL. */
export function failingRows(condition: string, message: string, { sql, type }: Value): Value {
  return { sql: `CASE WHEN ${condition} THEN error(${message}) ELSE ${sql} END`, type };
}

/** The text of an argument that the translation must know beforehand. */
export function literalText(value: Value, role: string): string {
  return typeof value.literal === "string" ? value.literal : refuse(`${role} that is no literal`);
}

export function literalCount(value: Value, role: string): number {
  if (typeof value.literal === "bigint" && value.literal >= 0) return Number(value.literal);
  refuse(`${role} that is not written as a whole number from 0 up`);
}
