// Numbers, with the result types, rounding and errors of Spark's ANSI mode.
import { DECIMAL_DIGITS } from "../../../dsl/model/bounds.ts";
import { type Decimal, decimal, isDecimal, isIntegral, isNumber } from "../../duckdb/types.ts";
import { cast } from "../casts.ts";
import { asDecimal, commonType, operandsOf } from "../coercion.ts";
import {
  failingRows,
  naming,
  once,
  refuseTypes,
  typed,
  type TypedSql,
  unfolded,
} from "../value.ts";

export type Operator = "+" | "-" | "*" | "/" | "%" | "div";

export const DIVISION_BY_ZERO = "'Division by zero'";

// DuckDB rewrites `x + 1 > 5` as `x > 4`, and misses the overflow, unless it is a call.
const CALLS = { "+": "add", "-": "subtract", "*": "multiply", "%": "mod", div: "divide" };

export function arithmetic(left: TypedSql, operator: Operator, right: TypedSql): TypedSql {
  if ("+-*".includes(operator)) return unguarded(left, operator, right);
  if (typeof right.literal === "bigint" && right.literal !== 0n) {
    return unguarded(left, operator, right);
  }
  return once([left, right], (left, right) => {
    const isUndefined = `${isZero(right)} AND ${left.sql} IS NOT NULL`;
    return failingRows(isUndefined, DIVISION_BY_ZERO, unguarded(left, operator, right));
  });
}

export function tryDivide(left: TypedSql, right: TypedSql): TypedSql {
  const { sql, type } = unguarded(left, "/", right);
  return { sql: `CASE WHEN NOT ${isZero(right)} THEN ${sql} END`, type };
}

function isZero(divisor: TypedSql): string {
  return `(${(isNumber(divisor.type) ? divisor : cast(divisor, "double")).sql} = 0)`;
}

function unguarded(left: TypedSql, operator: Operator, right: TypedSql): TypedSql {
  const operands = operandsOf(left, right);
  const type = commonType(operator, operands);
  if (type === "void" || left.type === "void" && operator === "/") {
    return typed("NULL", operator === "div" ? "bigint" : "double");
  }
  if (
    !isNumber(type) ||
    operator === "div" &&
      ![left.type, right.type].every((type) => isIntegral(type) || type === "void")
  ) {
    refuseTypes(operator, operands);
  }
  if (operator !== "div" && isDecimal(type)) {
    const [a, b] = operands.map((value) => value.type === "void" ? cast(value, type) : value);
    return decimalArithmetic(a, operator, b);
  }
  const [a, b] = operands.map((value) => cast(value, operator === "div" ? "bigint" : type));
  if (operator === "/") {
    return typed(`${cast(a, "double").sql} / ${cast(b, "double").sql}`, "double");
  }
  return typed(`${CALLS[operator]}(${a.sql}, ${b.sql})`, a.type);
}

function decimalArithmetic(a: TypedSql, operator: Exclude<Operator, "div">, b: TypedSql): TypedSql {
  const type = resultType(asDecimal(a.type), operator, asDecimal(b.type));
  if (operator === "/") return decimalQuotient(a, b, type);
  const [x, y] = [a, b].map(({ sql, type: operand }) =>
    typed(sql, decimal(type.precision > 18 ? DECIMAL_DIGITS : 18, asDecimal(operand).scale)).sql
  );
  // Where 38 digits cannot hold both operands, DuckDB would take the remainder of doubles.
  if (operator === "%") {
    const wide = decimal(DECIMAL_DIGITS, type.scale);
    return typed(`${typed(a.sql, wide).sql} % ${typed(b.sql, wide).sql}`, type);
  }
  return unfolded(typed(`${x} ${operator} ${y}`, type));
}

function resultType(a: Decimal, operator: Exclude<Operator, "div">, b: Decimal): Decimal {
  const [wholeA, wholeB] = [a, b].map(({ precision, scale }) => precision - scale);
  const finer = Math.max(a.scale, b.scale);
  const [whole, scale] = {
    "+": [Math.max(wholeA, wholeB) + 1, finer],
    "-": [Math.max(wholeA, wholeB) + 1, finer],
    "*": [wholeA + wholeB + 1, a.scale + b.scale],
    "/": [wholeA + b.scale, Math.max(6, a.scale + b.precision + 1)],
    "%": [Math.min(wholeA, wholeB), finer],
  }[operator];
  if (whole + scale <= DECIMAL_DIGITS) return decimal(whole + scale, scale);
  // Spark gives up digits after the point, but keeps six.
  return decimal(DECIMAL_DIGITS, Math.max(DECIMAL_DIGITS - whole, Math.min(scale, 6)));
}

/** DuckDB divides decimals as doubles. This divides their digits, and rounds half away from zero. */
export function decimalQuotient(a: TypedSql, b: TypedSql, type: Decimal): TypedSql {
  const shift = type.scale - asDecimal(a.type).scale + asDecimal(b.type).scale;
  const digits = ({ sql }: TypedSql, zeros: number): string =>
    `CAST(replace(CAST(${sql} AS VARCHAR), '.', '') || '${"0".repeat(zeros)}' AS HUGEINT)`;
  const divided = (n: string, d: string): string =>
    `(2 * ${n} + sign(${n}) * abs(${d})) // (2 * ${d})`;
  const quotient = naming(`[${digits(a, shift)}, ${digits(b, 0)}]`, (pair) => {
    const [n, d] = [`${pair}[1]`, `${pair}[2]`];
    // Division in 128 bits is a hundred times slower.
    return `CASE WHEN greatest(abs(${n}), abs(${d})) < ${10n ** 18n} ` +
      `THEN ${divided(`${n}::BIGINT`, `${d}::BIGINT`)} ELSE ${divided(n, d)} END`;
  });
  const whole = typed(quotient, decimal(DECIMAL_DIGITS, 0));
  const unit = typed(`'0.${"1".padStart(type.scale, "0")}'`, decimal(DECIMAL_DIGITS, type.scale));
  return unfolded(typed(`${whole.sql} * ${unit.sql}`, type));
}

/** Half away from zero, which for a double applies to its printed digits. */
export function round(value: TypedSql, places: number): TypedSql {
  const { sql, type } = value;
  if (isIntegral(type)) return { sql, type };
  if (isDecimal(type)) {
    const scale = Math.min(type.scale, places);
    const precision = Math.min(type.precision - type.scale + 1 + scale, DECIMAL_DIGITS);
    return typed(sql, decimal(precision, scale));
  }
  if (type === "float" || places > 20) refuseTypes("round", [value]);
  const rounded = cast(cast(value, decimal(DECIMAL_DIGITS, places)), type);
  // Printing is slow, and only matters close to a half. From 2^53 on, every double is whole.
  const scaled = `(${sql} * 1e${places})`;
  const isClear = `abs(${scaled}) < 1e12 AND abs(abs(${scaled} % 1) - 0.5) > 0.001`;
  return typed(
    `CASE WHEN ${isClear} THEN round(${scaled}) / 1e${places} ` +
      `WHEN abs(${sql}) < 1e16 THEN ${rounded.sql} ELSE ${sql} END`,
    type,
  );
}

export function wholeNumber(direction: "ceil" | "floor", value: TypedSql): TypedSql {
  const { sql, type } = value;
  if (isIntegral(type)) return typed(sql, "bigint");
  if (!isDecimal(type)) return typed(`${direction}(${sql})`, "bigint");
  const precision = type.precision - type.scale + Math.sign(type.scale);
  return typed(`${direction}(${sql})`, decimal(precision, 0));
}
