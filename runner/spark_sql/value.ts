import { fingerprint } from "../../dsl/sql/names.ts";
import { text } from "../duckdb/sql.ts";
import { duckdbType, sparkType, type SqlType } from "../duckdb/types.ts";
import { refusalOf, refuse } from "./refusal.ts";

/** DuckDB SQL that gives what a Spark expression gives, and the type that Spark gives it. */
export interface TypedSql {
  /** Safe as an operand of any operator. */
  readonly sql: string;
  readonly type: SqlType;
  /** The value of a string or integer literal. */
  readonly literal?: string | bigint;
  /** What `typeof`, or a condition on it, gives in every row. */
  readonly fact?: string | boolean;
  /** Plainer conditions that all hold in just the rows in which this is true. */
  readonly ifTrue?: readonly TypedSql[];
  /** Likewise where this is false. */
  readonly ifFalse?: readonly TypedSql[];
  /** The SQL on each side, if this is an equality. */
  readonly equates?: { readonly sides: readonly string[]; readonly isNullSafe: boolean };
  /** The value that this text was printed from. */
  readonly printed?: TypedSql;
}

export function typed(sql: string, type: SqlType): TypedSql {
  return { sql: `CAST(${sql} AS ${duckdbType(type)})`, type };
}

/** Hides a cast. DuckDB drops one that is compared with a constant, even if it can overflow. */
export function unfolded({ sql, type }: TypedSql): TypedSql {
  return { sql: `least(${sql})`, type };
}

export function truth(sql: string): TypedSql {
  return { sql: `(${sql})`, type: "boolean" };
}

export function factOf(fact: string | boolean): TypedSql {
  return { ...typeof fact === "string" ? typed(text(fact), "string") : truth(String(fact)), fact };
}

export function stringLiteral(literal: string): TypedSql {
  return { ...typed(text(literal), "string"), literal };
}

export function sqlList(values: readonly TypedSql[]): string {
  return values.map(({ sql }) => sql).join(", ");
}

/** SQL up to this long is cheaper to repeat than to name. */
export const SHORT = 300;

export function nestsSelect(sql: string): boolean {
  return sql.includes("(SELECT ");
}

/**
 * What `build` makes of the values, with each long one written and computed only once. Otherwise
 * the SQL would grow exponentially with nesting. All the values are computed for every row.
 */
export function once(
  values: readonly TypedSql[],
  build: (...values: TypedSql[]) => TypedSql,
): TypedSql {
  const long = new Map<string, string>();
  const built = build(...values.map((value) => {
    const { sql, type, literal, fact } = value;
    if ((literal ?? fact) !== undefined || sql.length <= SHORT && !nestsSelect(sql)) return value;
    const standIn = `\0${tagOf(sql)}\0`;
    long.set(standIn, sql);
    return { sql: standIn, type };
  }));
  if (long.size === 0) return built;
  const filled = (sqlOf: (standIn: string) => string | undefined): string =>
    built.sql.replace(/\0\w+\0/g, (standIn) => sqlOf(standIn) ?? standIn);
  // A lambda cannot hold a subquery.
  const named = nestsSelect(built.sql)
    ? []
    : [...long.keys()].filter((standIn) =>
      built.sql.split(standIn).length > 2 || nestsSelect(long.get(standIn)!)
    );
  if (named.length === 0) return { sql: filled((standIn) => long.get(standIn)), type: built.type };
  const members = named.map((standIn, i) => `v${i}: ${long.get(standIn)}`);
  const sql = naming(
    `{${members}}`,
    (row) =>
      filled((standIn) =>
        named.includes(standIn) ? `${row}.v${named.indexOf(standIn)}` : long.get(standIn)
      ),
  );
  return { sql, type: built.type };
}

/** The same SQL gets the same tag, so DuckDB still knows a GROUP BY key in the select list. */
function tagOf(sql: string): string {
  return `${fingerprint(sql)}${sql.length}`;
}

/** `body`, of a name for what `sql` gives. */
export function naming(sql: string, body: (name: string) => string): string {
  return `${eachOf(`[${sql}]`, body)}[1]`;
}

export function eachOf(list: string, body: (element: string) => string): string {
  const name = `each_${tagOf(list)}`;
  return `list_transform(${list}, lambda ${name}: ${body(name)})`;
}

export function typeNames(operands: readonly TypedSql[]): string {
  return [...new Set(operands.map(({ type }) => sparkType(type)))].join(" and ");
}

export function refuseTypes(operation: string, operands: readonly TypedSql[]): never {
  refuse(`${operation} on ${typeNames(operands)}`);
}

/** `value`, unless a row for which the engines are known to differ stops the query. */
export function refusingRows(condition: string, construct: string, value: TypedSql): TypedSql {
  return failingRows(condition, text(refusalOf(construct)), value);
}

/** `value`, unless a row stops the query with `message`, which is SQL. */
export function failingRows(condition: string, message: string, { sql, type }: TypedSql): TypedSql {
  return { sql: `CASE WHEN ${condition} THEN error(${message}) ELSE ${sql} END`, type };
}

/** The text of an argument that the translation must know beforehand. */
export function literalText(value: TypedSql, role: string): string {
  return typeof value.literal === "string" ? value.literal : refuse(`${role} that is no literal`);
}

export function literalCount(value: TypedSql, role: string): number {
  if (typeof value.literal === "bigint" && value.literal >= 0) return Number(value.literal);
  refuse(`${role} that is not written as a whole number from 0 up`);
}
