// The aggregate and window functions that are shown to agree with Spark.
import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import { type Decimal, decimal, isDecimal, isIntegral } from "../duckdb/types.ts";
import { decimalQuotient } from "./arithmetic.ts";
import { cast } from "./casts.ts";
import { argument, comparable, type Parameter } from "./coercion.ts";
import { literalCount, opaque, refuse, typed, type Value } from "./value.ts";

/** Calls one of DuckDB's functions with the DISTINCT, FILTER or OVER that the user wrote. */
export type Apply = (name: string, args: string) => string;

type Translation = (name: string, args: readonly Value[], apply: Apply) => Value;

function ofOne(
  parameter: Parameter,
  build: (value: Value, apply: Apply, name: string) => Value,
): Translation {
  return (name, args, apply) => {
    if (args.length !== 1) refuse(`${name} with ${args.length} arguments`);
    return build(argument(name, args[0], parameter), apply, name);
  };
}

function widened({ precision, scale }: Decimal, digits: number, places: number): Decimal {
  return decimal(
    Math.min(precision + digits, DECIMAL_DIGITS),
    Math.min(scale + places, DECIMAL_DIGITS),
  );
}

function sum(value: Value, apply: Apply): Value {
  const { sql, type } = value;
  const total = isDecimal(type) ? widened(type, 10, 0) : isIntegral(type) ? "bigint" : "double";
  return opaque(typed(apply("sum", sql), total));
}

function average(value: Value, apply: Apply): Value {
  const count = typed(apply("count", value.sql), "bigint");
  if (isDecimal(value.type)) {
    return decimalQuotient(sum(value, apply), count, widened(value.type, 4, 4));
  }
  return typed(`${sum(cast(value, "double"), apply).sql} / ${count.sql}`, "double");
}

/** Counts the rows in which no argument is NULL. */
const count: Translation = (name, args, apply) => {
  if (args.length === 0) refuse(`${name}()`);
  if (args.length === 1) return typed(apply(name, args[0].sql), "bigint");
  const isFilled = args.map(({ sql }) => `${sql} IS NOT NULL`).join(" AND ");
  const row = `CASE WHEN ${isFilled} THEN row(${args.map(({ sql }) => sql)}) END`;
  return typed(apply(name, row), "bigint");
};

const extreme = ofOne("any", (value, apply, name) => {
  const [{ sql, type }] = comparable(name, [value]);
  return typed(apply(name, sql), type);
});

const logical = ofOne("boolean", ({ sql }, apply, name) => typed(apply(name, sql), "boolean"));

export const AGGREGATES: ReadonlyMap<string, Translation> = new Map(Object.entries({
  count,
  // DuckDB's own gives NULL for no rows.
  count_if: ofOne(
    "boolean",
    ({ sql }, apply) => typed(apply("count", `CASE WHEN ${sql} THEN 1 END`), "bigint"),
  ),
  sum: ofOne("number", sum),
  avg: ofOne("number", average),
  min: extreme,
  max: extreme,
  bool_and: logical,
  bool_or: logical,
}));

const ranking: Translation = (name, args, apply) =>
  args.length === 0 ? typed(apply(name, ""), "int") : refuse(`${name} with arguments`);

const neighbour: Translation = (name, args, apply) => {
  if (args.length < 1 || args.length > 2) refuse(`${name} with ${args.length} arguments`);
  const [{ sql, type }, offset] = args;
  return typed(apply(name, `${sql}, ${offset ? literalCount(offset, "an offset") : 1}`), type);
};

/** These need an OVER with an order and no frame. */
export const WINDOW_FUNCTIONS: ReadonlyMap<string, Translation> = new Map(Object.entries({
  row_number: ranking,
  rank: ranking,
  dense_rank: ranking,
  lag: neighbour,
  lead: neighbour,
}));
