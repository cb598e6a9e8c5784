// The aggregate and window functions that are shown to agree with Spark.
import { DECIMAL_DIGITS } from "../../../dsl/model/bounds.ts";
import { type Decimal, decimal, isDecimal, isIntegral, isNumber } from "../../duckdb/types.ts";
import { cast } from "../casts.ts";
import { comparable, distinguishable } from "../coercion.ts";
import { refuse } from "../refusal.ts";
import {
  literalCount,
  once,
  refuseTypes,
  sqlList,
  truth,
  typed,
  type TypedSql,
  unfolded,
} from "../value.ts";
import { decimalQuotient } from "./arithmetic.ts";
import { arrayOf } from "./collections.ts";
import { whenTrue } from "./logic.ts";
import { byName, fitted, type Signature } from "./signature.ts";

/** Calls one of DuckDB's functions with the DISTINCT, FILTER or OVER that the user wrote. */
export type Apply = (name: string, args: string) => string;

export type Summary = (name: string, args: readonly TypedSql[], apply: Apply) => TypedSql;

function over(
  signature: Signature,
  build: (apply: Apply, ...args: TypedSql[]) => TypedSql,
): Summary {
  return (name, args, apply) => build(apply, ...fitted(name, args, signature));
}

function widened({ precision, scale }: Decimal, digits: number, places: number): Decimal {
  return decimal(
    Math.min(precision + digits, DECIMAL_DIGITS),
    Math.min(scale + places, DECIMAL_DIGITS),
  );
}

function sum(apply: Apply, { sql, type }: TypedSql): TypedSql {
  const total = isDecimal(type) ? widened(type, 10, 0) : isIntegral(type) ? "bigint" : "double";
  return unfolded(typed(apply("sum", sql), total));
}

function average(apply: Apply, value: TypedSql): TypedSql {
  if (!isDecimal(value.type)) return typed(apply("avg", cast(value, "double").sql), "double");
  return decimalQuotient(sum(apply, value), count(apply, value), widened(value.type, 4, 4));
}

/** Counts the rows in which no argument is NULL. */
function count(apply: Apply, ...args: TypedSql[]): TypedSql {
  const row = args.length === 1 ? args[0] : once(args, (...args) => {
    const isFilled = args.map(({ sql }) => `${sql} IS NOT NULL`).join(" AND ");
    return truth(`CASE WHEN ${isFilled} THEN row(${sqlList(args)}) END`);
  });
  return typed(apply("count", row.sql), "bigint");
}

function extreme(twin: string): Summary {
  return over(
    ["any"],
    (apply, value) => typed(apply(twin, comparable(twin, [value])[0].sql), value.type),
  );
}

/** The value in the row with the least or greatest key, NULL or not. */
function extremeBy(twin: string): Summary {
  return over(
    ["any", "any"],
    (apply, value, key) =>
      typed(apply(twin, sqlList([value, ...comparable(twin, [key])])), value.type),
  );
}

function logical(twin: string): Summary {
  return over(["boolean"], (apply, { sql }) => typed(apply(twin, sql), "boolean"));
}

/** DuckDB stops at NaN or infinity. Times zero they are NaN, which spreads as it does in Spark. */
function spread(twin: string): Summary {
  return over(["double"], (apply, value) => {
    const finite = once(
      [value],
      ({ sql }) => typed(`if(NOT isfinite(${sql}), 0, ${sql})`, "double"),
    );
    return typed(`${apply(twin, finite.sql)} + ${apply("sum", `${value.sql} * 0`)}`, "double");
  });
}

function percentile(apply: Apply, value: TypedSql, share = typed("0.5", "double")): TypedSql {
  // DuckDB would count from the top.
  if (share.sql.includes("-")) refuse("a percentile with a minus");
  return typed(apply("quantile_cont", sqlList([cast(value, "double"), share])), "double");
}

/** Spark leaves out NULL, and has an empty array for no rows. */
function collecting(finish: (list: string) => string): Summary {
  return over(["any"], (apply, value) => {
    const { sql, type } = distinguishable("collecting", value);
    return typed(finish(`coalesce(${apply("list", sql)}, [])`), arrayOf(type));
  });
}

export const AGGREGATES: ReadonlyMap<string, Summary> = byName({
  count: over(["any", "any*"], count),
  bit_or: over(["any"], (apply, value) => {
    if (!isIntegral(value.type)) refuseTypes("bit_or", [value]);
    return typed(apply("bit_or", value.sql), value.type);
  }),
  // DuckDB's own gives NULL for no rows.
  count_if: over(
    ["boolean"],
    (apply, condition) => count(apply, truth(`CASE WHEN ${whenTrue(condition)} THEN true END`)),
  ),
  sum: over(["number"], sum),
  "avg, mean": over(["number"], average),
  min: extreme("min"),
  max: extreme("max"),
  min_by: extremeBy("arg_min_null"),
  max_by: extremeBy("arg_max_null"),
  "bool_and, every": logical("bool_and"),
  "bool_or, any, some": logical("bool_or"),
  "stddev, stddev_samp, std": spread("stddev_samp"),
  stddev_pop: spread("stddev_pop"),
  "variance, var_samp": spread("var_samp"),
  var_pop: spread("var_pop"),
  median: over(["number"], percentile),
  "percentile, percentile_cont within group": over(["number", "double"], percentile),
  "collect_list, array_agg": collecting((list) =>
    `list_filter(${list}, lambda element: element IS NOT NULL)`
  ),
  collect_set: collecting((list) => `list_distinct(${list})`),
});

function ranking(twin: string, type: "int" | "double"): Summary {
  return over([], (apply) => typed(apply(twin, ""), type));
}

function neighbour(twin: string): Summary {
  return over(
    ["any", "int?", "any?"],
    (apply, value, offset?, fallback = typed("NULL", "void")) => {
      const rows = offset ? literalCount(offset, "an offset") : 1;
      const isCastable = fallback.type === "void" ||
        isNumber(fallback.type) === isNumber(value.type);
      if (!isCastable) refuseTypes(twin, [value, fallback]);
      return typed(
        apply(twin, `${value.sql}, ${rows}, ${cast(fallback, value.type).sql}`),
        value.type,
      );
    },
  );
}

/** These need an OVER with an order, and take no frame. */
export const RANKINGS: ReadonlyMap<string, Summary> = byName({
  row_number: ranking("row_number", "int"),
  rank: ranking("rank", "int"),
  dense_rank: ranking("dense_rank", "int"),
  percent_rank: ranking("percent_rank", "double"),
  cume_dist: ranking("cume_dist", "double"),
  ntile: over(
    ["int"],
    (apply, groups) =>
      typed(apply("ntile", String(literalCount(groups, "ntile") || refuse("ntile(0)"))), "int"),
  ),
  lag: neighbour("lag"),
  lead: neighbour("lead"),
});

function edge(twin: string): Summary {
  return over(["any"], (apply, { sql, type }) => typed(apply(twin, sql), type));
}

/** These need an OVER with an order. Without one, Spark may pick any row. */
export const FRAME_EDGES: ReadonlyMap<string, Summary> = byName({
  "first_value, first": edge("first_value"),
  "last_value, last": edge("last_value"),
});
