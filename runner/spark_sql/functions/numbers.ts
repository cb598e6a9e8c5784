// Arithmetic operators and functions of numbers.
import { isIntegral } from "../../duckdb/types.ts";
import { unify } from "../coercion.ts";
import { literalCount, refuseTypes, typed, type TypedSql } from "../value.ts";
import { arithmetic, type Operator, round, tryDivide, wholeNumber } from "./arithmetic.ts";
import { dateArithmetic, isTemporal } from "./dates.ts";
import { lazily, type ScalarFunction, takes, twin, writes } from "./signature.ts";

function operation(operator: Operator): ScalarFunction {
  return lazily(
    ["any", "any"],
    (a, b) => ([a, b].some(isTemporal) ? dateArithmetic : arithmetic)(a, operator, b),
  );
}

/** Spark has NULL where DuckDB stops the query. */
function logarithm(name: string, sql: string): string {
  return `${name}(CASE WHEN ${sql} > 0 THEN ${sql} END)`;
}

function positiveRemainder(...operands: TypedSql[]): TypedSql {
  const [a, b] = unify("pmod", operands);
  if (!isIntegral(a.type)) refuseTypes("pmod", operands);
  const rest = arithmetic(a, "%", b).sql;
  return typed(
    `CASE WHEN ${rest} < 0 THEN (${rest} + ${b.sql}) % ${b.sql} ELSE ${rest} END`,
    a.type,
  );
}

/** The bits of a narrower integer depend on how Spark widens it. */
function wide(name: string, value: TypedSql): string {
  if (value.type !== "bigint") refuseTypes(name, [value]);
  return value.sql;
}

export const NUMBERS: Record<string, ScalarFunction> = {
  "+": operation("+"),
  "-": operation("-"),
  "*": operation("*"),
  "/": operation("/"),
  "%, mod": operation("%"),
  div: operation("div"),
  pmod: takes(["any", "any"], positiveRemainder),
  // Where Spark drops the bits that overflow, DuckDB stops the query.
  shiftleft: lazily(
    ["any", "int"],
    (value, places) => typed(`(${wide("shiftleft", value)} << ${places.sql})`, "bigint"),
  ),
  bit_count: lazily(["any"], (value) => typed(`bit_count(${wide("bit_count", value)})`, "int")),
  try_divide: takes(["any", "any"], tryDivide),
  negative: lazily(["number"], ({ sql, type }) => typed(`-${sql}`, type)),
  positive: lazily(["number"], ({ sql, type }) => ({ sql, type })),
  abs: lazily(["number"], ({ sql, type }) => typed(`abs(${sql})`, type)),
  "sign, signum": writes(["double"], "double", (x) => `if(isnan(${x}), ${x}, sign(${x}))`),
  "ceil, ceiling": lazily(["number"], (value) => wholeNumber("ceil", value)),
  floor: lazily(["number"], (value) => wholeNumber("floor", value)),
  round: takes(
    ["number", "int?"],
    (value, places?) => round(value, places ? literalCount(places, "a scale") : 0),
  ),
  isnan: writes(["double"], "boolean", (x) => `coalesce(isnan(${x}), false)`),
  sqrt: writes(["double"], "double", (x) => `sqrt(if(${x} < 0, 'NaN', ${x}))`),
  exp: twin("exp", ["double"], "double"),
  // To Java, 1 to the power of NaN or infinity is NaN.
  "pow, power": writes(
    ["double", "double"],
    "double",
    (x, y) => `if(abs(${x}) = 1 AND NOT isfinite(${y}), 'NaN', pow(${x}, ${y}))`,
  ),
  ln: writes(["double"], "double", (x) => logarithm("ln", x)),
  log10: writes(["double"], "double", (x) => logarithm("log10", x)),
  log2: writes(["double"], "double", (x) => `${logarithm("ln", x)} / ln(2)`),
  log: writes(
    ["double", "double?"],
    "double",
    (...args) => args.toReversed().map((x) => logarithm("ln", x)).join(" / "),
  ),
};
